import type { Check, Condition, Detector } from "../rule.ts";
import { publicSecrets, secretInDefine } from "./client-bundle.ts";
import { isGivenString } from "./code-exec.ts";
import * as html from "./html.ts";

/** What a sink's `when` may name. */
export const CONDITIONS: Record<string, Condition> = {
  "given-string": isGivenString,
  "live-element": html.isLiveElement,
  "jsx-attribute": html.isJsxAttribute,
  "element-property": html.isElementProperty,
  "sets-srcdoc": html.setsSrcdoc,
  "on-jquery": html.onJquery,
  "jquery-markup": html.insertsMarkupWithJquery,
  "sends-html": html.sendsHtml,
  "declares-html": html.declaresHtml,
};

/** What a sink's `check` may name. */
export const CHECKS: Record<string, Check> = {
  "secret-in-define": secretInDefine,
};

export const DETECTORS: Detector[] = [publicSecrets];
