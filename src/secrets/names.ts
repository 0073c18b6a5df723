import { regex } from "../model/regex.ts";

/** `stripeAPIKey`, `STRIPE_API_KEY` and `stripe-api-key` all become `stripe api key`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, "$1$3 $2$4")
    .replace(/[^A-Za-z\d]+/g, " ")
    .trim()
    .toLowerCase();
}

const KEY_OF_SECRET =
  "(api|secret|private|signing|sign|encryption|encrypt|crypto|" +
  "access|auth|master|admin|app|service|role|session|jwt|hmac|aes|account|subscription|license|" +
  "client|cookie) ?key";
const ENDS_IN_SECRET = new RegExp(
  "(^| )(\\w*secret|\\w*password|passwd|passphrase|pass|pwd|\\w*token|credentials?|" +
    `authorization|pepper|${KEY_OF_SECRET})` +
    "( (base|value|string|hex|b64|base64|prod|production|live|dev|staging|\\d+))*$",
);
const MEANT_TO_BE_PUBLIC = regex`
  \b(public|publishable|anon|site ?key|firebase|posthog|maps?|mapbox|dsn|search|docsearch
  |amplitude|mixpanel|segment|client token|vapid public)\b
`;
const NOT_A_CREDENTIAL = regex`
  \b(hash|hashed|digest|encrypted|example|fake|dummy|mock|sample|csrf|xsrf)\b
  |\b(page|next|continuation|sync|cancel) token\b
`;

/** Keys of these services spend money or read private data, whatever the variable is called. */
const SECRET_SERVICE = regex`
  \b(open ?ai|anthropic|claude|gemini|google (generative )?ai|genai|groq|mistral|cohere|deep ?seek
  |open ?router|perplexity|together|replicate|hugging ?face|hf|eleven ?labs|deepgram|assembly ?ai
  |xai|fireworks|stability|pinecone|tavily|llm|gpt|aws|azure|github|gh|gitlab|npm|slack|discord
  |telegram|twilio|send ?grid|resend|mailgun|postmark|mailchimp|notion|airtable|cloudflare|vercel
  |upstash|redis|sentry auth)\b
`;

export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  const isSecret =
    ENDS_IN_SECRET.test(words) || (SECRET_SERVICE.test(words) && /\b(key|pat)$/.test(words));
  return (
    isSecret &&
    !NOT_A_CREDENTIAL.test(words) &&
    (!MEANT_TO_BE_PUBLIC.test(words) || NEVER_PUBLIC.test(words))
  );
}

const NEVER_PUBLIC = regex`
  \b(secret|password|passwd|passphrase|private key
  |(service( role| account)?|admin|master|signing|encryption)( api)? (key|token)|service role)
  ( (key|token|access key|value|base64|\d+))?$
`;
const CONNECTION_STRING =
  /\b(database|db|postgres(ql)?|mongo(db)?|mysql|redis) (url|uri)$|\bconnection string$/;

/**
 * Stricter than `isSecretName`: a plain `API_KEY` may well be meant for browsers, so it does not
 * count here.
 */
export function isServerSecretName(name: string): boolean {
  const words = wordsOf(name);
  if (/\b(enabled?|show|has|is|use|allow|require|min|max|reset|forgot|demo)\b/.test(words))
    return false;
  if (NEVER_PUBLIC.test(words)) return true;
  if (MEANT_TO_BE_PUBLIC.test(words)) return false;
  return (
    CONNECTION_STRING.test(words) ||
    (SECRET_SERVICE.test(words) && /\b(key|apikey|token|pat)$/.test(words))
  );
}
