id: row-security-off
severity: block
cwe: CWE-862
title: A table or a collection is open to every client
why: Supabase, PostgREST and Firebase serve the database itself, and their key is in every page. Only the row's own rules keep a stranger out.
reports: >-
  In a project that uses Supabase or PostgREST, the state that all migrations leave: a table in a served schema whose row-level
  security was never turned on or is turned off, and a policy whose condition is always true and that lets anyone insert, update or
  delete, or any signed-in user update or delete. `do` blocks, loops over tables and the functions that a migration calls are
  followed. In Firestore, Cloud Storage and Realtime Database rules, a write that needs no login, also under test mode's date.
leaves: >-
  Reading that a policy or a rule opens to all, conditions that ask for a login or read the row, policies for `service_role` or under
  a restrictive one, tables revoked from the client's roles, and schemas that `supabase/config.toml` or PostgREST's config does not
  serve. Views, partitions, down migrations, tests, and seeds and loose scripts beside `supabase/migrations` are not read. Waive a
  table that takes anonymous input on purpose, such as a contact form's.
fix: >-
  Add `alter table NAME enable row level security` and a policy for each use, as in `using (auth.uid() = user_id)`. If only a
  server uses the table, it needs no policy.
examples:
  - file: supabase/migrations/20260101000000_notes.sql
    bad: |
      create table notes (id uuid primary key, user_id uuid not null, body text);
    good: |
      create table notes (id uuid primary key, user_id uuid not null, body text);
      alter table notes enable row level security;
      create policy own_notes on notes using (auth.uid() = user_id);
  - file: firestore.rules
    bad: |
      service cloud.firestore {
        match /databases/{database}/documents {
          match /{document=**} {
            allow read, write: if request.time < timestamp.date(2030, 1, 1);
          }
        }
      }
    good: |
      service cloud.firestore {
        match /databases/{database}/documents {
          match /users/{userId}/{document=**} {
            allow read, write: if request.auth.uid == userId;
          }
        }
      }
