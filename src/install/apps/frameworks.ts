export interface Framework {
  kind: string;
  dependency: string;
  /** A file without which the dependency is only a tool. */
  needs?: RegExp;
  dev: string;
  /** The flags that put its servers on a given port. */
  listen: string;
  /** How its own build is served, where the dev server does not work. */
  built?: { build: string; start: string };
}

const VITE_PORT = "--port {port} --strictPort";
const ON_LOOPBACK = "--port {port} --host 127.0.0.1";

/** In the order in which they are looked for: most of them depend on Vite too. */
export const FRAMEWORKS: Framework[] = [
  {
    kind: "Next.js",
    dependency: "next",
    dev: "next dev",
    listen: "--port {port} --hostname 127.0.0.1",
    built: { build: "next build", start: "next start" },
  },
  { kind: "Nuxt", dependency: "nuxt", dev: "nuxt dev", listen: "--port {port}" },
  { kind: "Astro", dependency: "astro", dev: "astro dev", listen: "--port {port}" },
  { kind: "SvelteKit", dependency: "@sveltejs/kit", dev: "vite dev", listen: VITE_PORT },
  {
    kind: "React Router",
    dependency: "@react-router/dev",
    dev: "react-router dev",
    listen: VITE_PORT,
  },
  { kind: "Remix", dependency: "@remix-run/dev", dev: "remix vite:dev", listen: VITE_PORT },
  {
    kind: "TanStack Start",
    dependency: "@tanstack/react-start",
    dev: "vite dev",
    listen: VITE_PORT,
  },
  { kind: "SolidStart", dependency: "@solidjs/start", dev: "vinxi dev", listen: "--port {port}" },
  { kind: "Qwik", dependency: "@builder.io/qwik-city", dev: "vite", listen: VITE_PORT },
  { kind: "Angular", dependency: "@angular/cli", dev: "ng serve", listen: ON_LOOPBACK },
  { kind: "Gatsby", dependency: "gatsby", dev: "gatsby develop", listen: ON_LOOPBACK },
  {
    kind: "Docusaurus",
    dependency: "@docusaurus/core",
    dev: "docusaurus start",
    listen: `${ON_LOOPBACK} --no-open`,
  },
  {
    kind: "Vue CLI",
    dependency: "@vue/cli-service",
    dev: "vue-cli-service serve",
    listen: ON_LOOPBACK,
  },
  { kind: "Create React App", dependency: "react-scripts", dev: "react-scripts start", listen: "" },
  {
    kind: "Vite",
    dependency: "vite",
    needs: /^(?:client\/|src\/)?index\.html$/,
    dev: "vite",
    listen: VITE_PORT,
  },
];

/** Servers by their package. One that runs on another stands before it. */
export const SERVERS: Record<string, string> = {
  "@nestjs/core": "NestJS",
  "@adonisjs/core": "AdonisJS",
  express: "Express",
  hono: "Hono",
  fastify: "Fastify",
  koa: "Koa",
};
