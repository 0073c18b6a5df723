id: weak-crypto
severity: block
cwe: CWE-327
title: A password or data is protected by broken cryptography
why: Fast hashes of passwords are guessed by the billion, and these ciphers and modes leak what they encrypt.
reports: MD5, SHA-1 or one round of SHA-2 on a password; ECB, DES, RC4 and `createCipher`; a constant IV.
leaves: Hashes for ETags, cache keys, checksums and random tokens, and a hash that feeds bcrypt or a breached-password look-up.
fix: Hash passwords with scrypt, argon2 or bcrypt. Encrypt with AES-GCM and a fresh random IV for each message, stored beside it.
examples:
  - file: src/passwords.js
    bad: |
      import { createHash } from "node:crypto";
      export const hash = (password) => createHash("sha256").update(password).digest("hex");
    good: |
      import { scryptSync } from "node:crypto";
      export const hash = (password, salt) => scryptSync(password, salt, 64).toString("hex");
sinks:
  js:
    - call:
        [
          "crypto.createHash()*.update",
          "{crypto-js,CryptoJS}.{MD5,SHA1,SHA256,SHA512}",
          "crypto-js/{md5,sha1,sha256,sha512}",
          "{md5,sha1,js-sha256.sha256,crypto.hash}",
          "*.subtle.digest",
        ]
      check: hashed-password
      needs: &password "passw|pwd|\\bpass\\b|passphrase"
    - { call: [crypto.createCipher], message: "`createCipher` derives its key with MD5 and always uses the same IV" }
    - { call: [crypto.createCipheriv, "*.subtle.encrypt", "{crypto-js,CryptoJS}.*.encrypt"], check: weak-cipher }
  py:
    - {
        call: ["hashlib.{md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512,new}", "hashlib.*().update"],
        check: hashed-password,
        needs: *password,
      }
    - call:
        [
          "{Crypto,Cryptodome}.Cipher.*.new",
          "cryptography.*.{ECB,CBC,CTR,GCM,CFB,OFB,TripleDES,ARC4,Blowfish}",
          "cryptography.*.AESGCM().encrypt",
        ]
      check: weak-cipher
  go:
    - call: ["crypto/{md5,sha1,sha256,sha512}.{Sum,Sum224,Sum256,Sum384,Sum512,New().Write}"]
      check: hashed-password
      needs: *password
    - {
        call:
          [
            "crypto/{des,rc4}.New{,TripleDES}Cipher",
            "crypto/cipher.New{CBCEncrypter,CFBEncrypter,CTR,OFB}",
            "crypto/cipher.NewGCM().Seal",
          ],
        check: weak-cipher,
        needs: crypto/,
      }
  java:
    - call: ["MessageDigest*.{digest,update}", "DigestUtils.{md5,sha1,sha256,sha512}{,Hex,DigestAsHex}", "Hashing.*.hashString"]
      check: hashed-password
      needs: *password
    - { call: [Cipher.getInstance, IvParameterSpec, GCMParameterSpec], check: weak-cipher }
    - { call: [NoOpPasswordEncoder.getInstance], message: passwords are stored as they are }
