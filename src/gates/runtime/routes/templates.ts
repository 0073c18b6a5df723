import { posix } from "node:path";
import { type Term, wordOf } from "../../../languages/contract/outline.ts";
import { cached, groupBy } from "../../../model/maps.ts";
import { extensionOf } from "../../../model/paths.ts";
import type { Project } from "./route.ts";

const ENGINE =
  /\.(?:ejs|eta|pug|jade|hbs|handlebars|mustache|njk|nunjucks|liquid|twig|edge|jinja2?|j2|html?)$/;
const IN_FOLDER = /(?:^|\/)(?:templates|views|jinja2)\/.*\.(?:txt|xml|svg)$/;
const ASSET = /(?:^|\/)(?:static|public|assets)\//;

/** No grammar of these languages is bundled. The group of each pattern is a template's name. */
const MENTIONS = [
  /\b(?:extends|include|import|from|render|layout|embed|partial)\s*\(?\s*["']([^"'\n]+)["']/g,
  /^[ \t]*(?:extends|include)(?::\w+)?[ \t]+([^\s"'(]+)/gm,
  /<%-?\s*include\s+([^\s"'(%]+)/g,
  /\{\{~?(?:#?>|!<)\s*["']?([^\s"'}~]+)/g,
];
const ASSET_MENTION = /["']([^"'\s{}]+\.(?:m?js|css))(?:\?[^"']*)?["']/g;
const LOADED_TAGS = /\{%-?\s*load\s+([\w\s]+?)\s*-?%\}/g;
const GENERIC_VIEWS: Record<string, string> = {
  ListView: "list",
  DetailView: "detail",
  CreateView: "form",
  UpdateView: "form",
  DeleteView: "confirm_delete",
};

export const isTemplate = (file: string): boolean => ENGINE.test(file) || IN_FOLDER.test(file);
const stemOf = (path: string): string => posix.basename(path).replace(/\..*/, "");

/** Which templates a handler renders, and what those use. */
export class Templates {
  private readonly project: Project;
  private readonly byStem: Map<string, string[]>;
  private readonly mentions = new Map<string, string[]>();
  readonly all: string[];

  constructor(project: Project) {
    this.project = project;
    this.all = project.files.filter(isTemplate);
    this.byStem = groupBy(project.files, stemOf);
  }

  /** Whether a file's text leaves it possible that its code names this template. */
  mayBeNamedIn(file: string, template: string): boolean {
    const stem = stemOf(template).replace(/_(?:list|detail|form|confirm_delete)$/, "");
    const word = stem === "index" ? /render|\.view\(|index\.html/ : undefined;
    const text = this.project.tree.text(file) ?? "";
    return word ? word.test(text) : text.toLowerCase().includes(stem.toLowerCase());
  }

  /** The templates that this very term names. */
  namedBy(term: Term): string[] {
    if (term.is === "text")
      return isTemplate(`views/${term.text}`) ? this.find(term.text, term.file) : [];
    if (term.is === "class") return this.ofGenericView(term.bases, term.fields);
    if (term.is !== "call" || !/^(?:render|view|viewAsync)$/.test(wordOf(term.callee))) return [];
    const name = this.project.code.textOf(term.args[0]);
    if (!name) return [];
    const found = this.find(name, term.file);
    return found.length > 0 ? found : this.find(`${name}/index`, term.file);
  }

  /** The templates, scripts, styles and tag libraries that a template uses. */
  usedBy(template: string): string[] {
    const text = this.project.tree.text(template) ?? "";
    const assets = [...text.matchAll(ASSET_MENTION)].flatMap(([, name = ""]) =>
      this.endingIn(name.replace(/^\/?(?:static\/)?/, "")).filter((file) => ASSET.test(file)),
    );
    const libraries = [...text.matchAll(LOADED_TAGS)]
      .flatMap(([, names = ""]) => names.split(/\s+/))
      .flatMap((name) => this.endingIn(`templatetags/${name}.py`));
    return [
      ...this.mentionedIn(template),
      ...this.defaultLayoutsOf(template),
      ...assets,
      ...libraries,
    ];
  }

  private mentionedIn(template: string): string[] {
    return cached(this.mentions, template, () => {
      const text = (this.project.tree.text(template) ?? "").replace(/^\uFEFF/, "");
      const names = MENTIONS.flatMap((mention) => [...text.matchAll(mention)]);
      return names.flatMap(([, name = ""]) => this.find(name, template));
    });
  }

  /** Handlebars and EJS wrap a page in a layout that the page does not name. */
  private defaultLayoutsOf(template: string): string[] {
    const extension = extensionOf(template);
    if (!/^(?:hbs|handlebars|ejs)$/.test(extension) || /\/(?:partials|layouts)\//.test(template))
      return [];
    return ["layout", "layouts/main", "layouts/layout"].flatMap((name) =>
      this.endingIn(`${name}.${extension}`),
    );
  }

  private ofGenericView(bases: Term[], fields: Map<string, Term>): string[] {
    const model = wordOf(fields.get("model")).toLowerCase();
    if (!model || fields.has("template_name")) return [];
    const suffixes = bases.flatMap((base) => GENERIC_VIEWS[wordOf(base)] ?? []);
    return suffixes.flatMap((suffix) => this.endingIn(`${model}_${suffix}.html`));
  }

  private endingIn(name: string): string[] {
    return (this.byStem.get(stemOf(name)) ?? []).filter((file) => `/${file}`.endsWith(`/${name}`));
  }

  /** The engines' settings are not read, so the likeliest place wins. */
  private find(name: string, from: string): string[] {
    const tail = posix.normalize(name).replace(/^(?:\.{0,2}\/)+/, "");
    const forms = (file: string): string[] => [file, file.replace(/\.\w+$/, "")];
    const alike = (this.byStem.get(stemOf(name)) ?? []).filter(isTemplate);
    const ending = (end: string): string[] =>
      alike.filter((file) => forms(`/${file}`).some((form) => form.endsWith(end)));
    const beside = alike.filter((file) =>
      forms(file).includes(posix.join(posix.dirname(from), name)),
    );
    const rooted = ["templates", "views", "partials"].flatMap((folder) =>
      ending(`/${folder}/${tail}`),
    );
    const looksBeside = name.startsWith(".") || /\.(?:pug|jade|ejs)$/.test(from);
    const choices = [looksBeside ? beside : [], rooted, beside, ending(`/${tail}`)];
    return choices.find((files) => files.length > 0) ?? [];
  }
}
