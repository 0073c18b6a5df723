import type { Check, Condition, Confirmation, Detector, Pick } from "../rule.ts";
import { rawOutputs } from "../templates/render-calls.ts";
import * as addresses from "./addresses.ts";
import { unguardedEndpoints } from "./auth-guard.ts";
import { publicSecrets, secretInDefine } from "./client-bundle.ts";
import * as code from "./code-exec.ts";
import * as commands from "./commands.ts";
import * as cookies from "./cookies.ts";
import { allowsAnyOrigin, anyOriginNearby, corsHeaders } from "./cors.ts";
import { hashedPassword, weakCipher } from "./crypto.ts";
import * as databases from "./databases.ts";
import { ldapQuery } from "./directories.ts";
import { secretFallbacks } from "./fallbacks.ts";
import { fillsOpenFrame } from "./frames.ts";
import * as html from "./html.ts";
import { readsAnyClass, scansNoArchive } from "./java-loaders.ts";
import * as jwt from "./jwt.ts";
import * as links from "./links.ts";
import { unownedLookups } from "./owners.ts";
import * as paths from "./paths.ts";
import { firstWord, listedProgram, shellTemplates } from "./programs.ts";
import { pollutedPrototypes } from "./prototypes.ts";
import { allowsPickle, lacksSafeLoader } from "./python-loaders.ts";
import { predictableSecrets } from "./random.ts";
import * as responses from "./responses.ts";
import { shellText } from "./shell.ts";
import * as sql from "./sql.ts";
import * as tls from "./tls.ts";
import { unverifiedWebhooks } from "./webhooks.ts";
import * as xml from "./xml.ts";
import { hasUnsafeSchema } from "./yaml-schemas.ts";

/** What a sink's `when` may name. */
export const CONDITIONS: Record<string, Condition> = {
  "given-string": code.isGivenString,
  "template-is-code": code.templateIsCode,
  "compiles-for-others": code.compilesForOthers,
  "live-element": html.isLiveElement,
  "element-property": html.isElementProperty,
  "open-frame": fillsOpenFrame,
  "on-jquery": html.onJquery,
  "jquery-markup": html.insertsMarkupWithJquery,
  "sends-html": html.sendsHtml,
  "declares-html": html.declaresHtml,
  "defaults-to-html": html.defaultsToHtml,
  "marks-new-text": html.marksNewText,
  "allows-html": html.allowsHtml,
  "in-sql-template": sql.inSqlTemplate,
  "given-built-text": sql.givenBuiltText,
  "given-no-record": sql.givenNoRecord,
  "has-no-root": paths.hasNoRoot,
  "given-path": paths.givenPath,
  "saves-to-path": paths.savesToPath,
  "guards-no-safe-send": paths.guardsNoSafeSend,
  unconfined: paths.isUnconfined,
  "loads-at-run-time": paths.loadsAtRunTime,
  "sets-curl-url": addresses.setsCurlUrl,
  "allows-external": addresses.allowsExternal,
  "on-server": addresses.onServer,
  "sets-location": addresses.setsLocation,
  "location-header": addresses.locationHeader,
  "lacks-safe-loader": lacksSafeLoader,
  "allows-pickle": allowsPickle,
  "unsafe-schema": hasUnsafeSchema,
  "on-http-client": tls.onHttpClient,
  "on-aiohttp": tls.onAiohttp,
  "given-no-verification": tls.givenNoVerification,
  "never-verified": jwt.neverVerified,
  "names-none": jwt.namesNone,
  "allows-any-origin": allowsAnyOrigin,
  "in-session-options": cookies.inSessionOptions,
  "replaces-entities": xml.replacesEntities,
  "parser-left-open": xml.parserLeftOpen,
  "scans-no-archive": scansNoArchive,
  "reads-any-class": readsAnyClass,
  "on-query-builder": sql.onQueryBuilder,
  "serves-other-path": paths.servesOtherPath,
  "answers-with-redirect": addresses.answersWithRedirect,
  "writes-page": responses.writesPage,
  "evaluates-openly": code.evaluatesOpenly,
  "has-no-own-verifier": tls.hasNoOwnVerifier,
  "admits-unsigned": jwt.admitsUnsigned,
  "in-session-store": cookies.inSessionStore,
  "any-origin-nearby": anyOriginNearby,
};

/** What a sink's `confirm` may name. */
export const CONFIRMATIONS: Record<string, Confirmation> = {
  "calls-library": databases.callsLibrary,
  "uses-open-mongo": databases.usesOpenMongo,
};

/** What a sink's `pick` may name. */
export const PICKS: Record<string, Pick> = {
  "python-code": code.pythonCode,
  "response-body": html.responseBody,
  "returned-pages": html.returnedPages,
  "returned-html": html.returnedHtml,
  "jquery-content": html.jqueryContent,
  "markup-property": html.markupProperty,
  "shell-text": shellText,
  "shell-templates": shellTemplates,
  "first-word": firstWord,
  "listed-program": listedProgram,
  "sql-text": sql.sqlText,
  "query-to-database": sql.queryToDatabase,
  "query-to-driver": sql.queryToDriver,
  "first-two": paths.firstTwo,
  "path-object": paths.pathObject,
  "plain-path-object": paths.plainPathObject,
  "named-file": paths.namedFile,
  "template-name": paths.templateName,
  "unfiltered-archive": paths.unfilteredArchive,
  "base-address": addresses.baseAddress,
  "socket-host": addresses.socketHost,
  "proxy-target": addresses.proxyTarget,
  "decorated-results": addresses.decoratedResults,
  "jsx-address": links.jsxAddress,
  "assigned-address": links.assignedAddress,
  "attribute-address": links.attributeAddress,
  "link-address": links.linkAddress,
  "foreign-address": links.foreignAddress,
  "request-address": addresses.requestAddress,
  "redirect-target": addresses.redirectTarget,
  "token-split-by-hand": jwt.tokenSplitByHand,
  "mongo-filter": databases.mongoFilter,
  "written-record": databases.writtenRecord,
  "assigned-to-record": databases.assignedToRecord,
  "openly-parsed-xml": xml.openlyParsedXml,
  "ldap-query": ldapQuery,
  "statement-after-context": sql.statementAfterContext,
  "query-after-context": sql.queryAfterContext,
  "inline-condition": sql.inlineCondition,
  "script-of-command": commands.scriptOfCommand,
  "program-of-command": commands.programOfCommand,
  "whole-variables": commands.wholeVariables,
  "copied-paths": paths.copiedPaths,
  "redirect-views": addresses.redirectViews,
  "printed-to-page": responses.printedToPage,
  "unescaped-template-data": responses.unescapedTemplateData,
  "mapped-pages": responses.mappedPages,
};

/** What a sink's `check` may name. */
export const CHECKS: Record<string, Check> = {
  "secret-in-define": secretInDefine,
  "hashed-password": hashedPassword,
  "weak-cipher": weakCipher,
  "readable-cookie": cookies.readableCookie,
  "readable-cookie-text": cookies.readableCookieText,
  "readable-cookie-struct": cookies.readableCookieStruct,
  "readable-cookie-by-position": cookies.readableCookieByPosition,
  "readable-cookie-object": cookies.readableCookieObject,
  "raw-outputs": rawOutputs,
};

export const DETECTORS: Detector[] = [
  publicSecrets,
  secretFallbacks,
  predictableSecrets,
  corsHeaders,
  tls.trustOfAll,
  unguardedEndpoints,
  unownedLookups,
  pollutedPrototypes,
  unverifiedWebhooks,
];
