import type { Config } from "../../config/schema.ts";
import type {
  Call,
  Danger,
  Kind,
  Literal,
  Origin,
  Origins,
  Program,
  Project,
} from "../../flow/index.ts";
import type { TraceStep } from "../../model/finding.ts";
import type { Node } from "../../syntax/node.ts";
import type { Family } from "../../syntax/script.ts";

export type Settings = Config["security"];

export const SITE_FORMS = ["call", "assign", "key"] as const;
export type SiteForm = (typeof SITE_FORMS)[number];

/** One entry of a rule file's `sinks`. docs/development.md explains the fields. */
export interface Sink extends Partial<Record<SiteForm, string[]>> {
  arg?: (number | string)[] | "all";
  option?: string;
  pick?: string;
  isFragment?: boolean;
  onlyText?: boolean;
  path?: string[];
  blocks?: Kind;
  danger?: Danger;
  when?: string;
  confirm?: string;
  check?: string;
  equals?: Literal[];
  label?: string;
  message?: string;
  needs?: string;
}

export interface SecurityRule {
  id: string;
  danger?: Danger;
  blocks?: Kind;
  /** The rule whose findings this one takes over when the value comes from a model. */
  forModelOutputOf?: string;
  sinks: Partial<Record<Family, Sink[]>>;
}

/** A place in the code that a sink's pattern names. */
export interface Site {
  form: SiteForm;
  node: Node;
  /** The qualified name of the callee or the target, or the key. */
  name: string;
  /** The callee, the target or the key, as written. */
  head: Node;
  call?: Call;
  /** What is assigned, or given to the key. */
  value?: Node;
}

/** A fault that a check found, before it has a place in a file. */
export interface Hit {
  node: Node;
  message: string;
  /** What identifies it, where that is not the node's own code. */
  code?: string;
  parts?: string[];
  flow?: Flow;
}

/** A value that reaches a sink. */
export interface Flow {
  /** What the sink is called. */
  label: string;
  /** The worst first. */
  origins: Origin[];
  /** Where the sink is, if that is in a template. */
  end?: TraceStep | undefined;
}

export type Condition = (site: Site, program: Program) => boolean;
/** Chooses the values that a sink receives, where no argument is always the one. */
export type Pick = (site: Site, program: Program) => Node[];
export type Check = (site: Site, program: Program, surroundings: Surroundings) => Hit[];
/** A condition that reads other files, and so is asked only once a flow is found. */
export type Confirmation = (site: Site, program: Program, surroundings: Surroundings) => boolean;

export type DetectedRule =
  | "secret-in-client-bundle"
  | "secret-fallback"
  | "insecure-random"
  | "tls-verification-off"
  | "cors-with-credentials"
  | "missing-auth-guard"
  | "missing-owner-check"
  | "prototype-pollution"
  | "webhook-unverified";

/** What a detector may ask beyond its own file. */
export interface Surroundings {
  project: Project;
  ask: Origins;
}

/** A search of a whole file, for a rule that is not about named sinks. */
export interface Detector {
  rule: DetectedRule;
  /** An edit of another file can make a finding of it that is the change's. */
  crossesFiles?: boolean;
  find(program: Program, settings: Settings, surroundings: Surroundings): Hit[];
}
