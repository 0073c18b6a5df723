import { regex } from "../../model/regex.ts";
import type { SinkSigns } from "../contract/language.ts";

/** What a file shows when one of its functions can be given a response. */
const SERVES = regex`
  (?:req|request|\b_)\b[^;]{0,120}?,\s*_?(?:res|resp|response|reply|h)\b
  |\(\s*(?:res|resp|response|reply)\s*[,:]
  |:\s*(?:\w+\.)?(?:NextApi|Server|Vercel)?Response\b|FastifyReply|ResponseToolkit|@Res
  |(?:[aA]pp|[rR]outer|[rR]outes?|[sS]erver|[aA]pi|API)\s*\.\s*
  (?:get|post|put|patch|del|all|options|head|use|route)
  |["'@](?:express|hono|fastify|koa|elysia|polka|restify)|fastify\.|createS\w*erver|serve\(|addHook
  |onRequest|[eE]ventHandler|createMiddleware
`;

export const sinkSigns: SinkSigns = {
  roles: { $response: SERVES },
  afterModule: /(?:-extra)?(?:["'/;,)\]]|$|\s*[?!]?\.)/my,
};
