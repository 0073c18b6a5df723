import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Browser } from "playwright-core";
import { causeOf } from "../../../model/failure.ts";
import { scratchFolder } from "../../../system/storage/scratch.ts";
import { CannotCheck } from "../fault.ts";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "microsoft-edge",
  "microsoft-edge-stable",
];
const USUAL_PLACES = [
  "/opt/google/chrome/chrome",
  "/snap/bin/chromium",
  ...["Google Chrome", "Chromium", "Microsoft Edge"].map(
    (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
  ),
  ...["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"].flatMap((name) =>
    ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"].flatMap(
      (path) => (process.env[name] ? join(process.env[name], path) : []),
    ),
  ),
];

/** The browser reads only the last such list, so this one repeats what Playwright relies on. */
const FEATURES_OFF = [
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "DestroyProfileOnBrowserClose",
  "HttpsUpgrades",
  "HttpsFirstBalancedModeAutoEnable",
  "PaintHolding",
  "ThirdPartyStoragePartitioning",
  "msForceBrowserSignIn",
  // These call home.
  "AimEnabled",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PreconnectToSearch",
  // Each flow has a window of its own, and these load pages of the browser's into every window.
  "InitialWebUI",
  "PreloadTopChromeWebUI",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxPopup",
  "WebUIReloadButton",
  // These make a process or a frame ahead of need, which costs more than it saves on few cores.
  "RenderDocument",
  "SpareRendererForSitePerProcess",
];

export function findBrowser(): string | undefined {
  const named = process.env.NOTYET_BROWSER;
  const onPath = (named ? [named] : NAMES).flatMap((name) =>
    (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)),
  );
  return (named ? [named, ...onPath] : [...onPath, ...USUAL_PLACES]).find((path) =>
    existsSync(path),
  );
}

export async function launchBrowser(allowHosts: string[]): Promise<Browser> {
  const executablePath = findBrowser();
  const named = process.env.NOTYET_BROWSER;
  if (!executablePath)
    throw new CannotCheck(
      named
        ? `NOTYET_BROWSER names ${named}, which does not exist`
        : "no Chrome, Chromium or Edge was found; install one, or name it in NOTYET_BROWSER",
    );
  const { chromium } = await import("playwright-core");
  const reachable = ["localhost", "*.localhost", "127.0.0.1", "::1", ...allowHosts].map(
    (host) => `EXCLUDE ${host}`,
  );
  // The bundled Playwright puts its profile here. After SIGKILL the browser ends by itself, since
  // its pipe closes.
  Object.assign(globalThis, { notyetBrowserFolder: scratchFolder("browser") });
  try {
    return await chromium.launch({
      executablePath,
      chromiumSandbox: process.getuid?.() !== 0 && process.env.NOTYET_BROWSER_SANDBOX !== "off",
      // Blocking by name resolution also covers sockets and workers, and costs no round trip for
      // each request.
      args: [
        `--host-resolver-rules=${["MAP * ~NOTFOUND", ...reachable].join(", ")}`,
        "--no-proxy-server",
        "--disable-quic",
        "--disable-gpu",
        `--disable-features=${FEATURES_OFF.join()}`,
      ],
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 60_000,
    });
  } catch (error) {
    const hint = /sandbox/i.test(causeOf(error).replace(/--\S*sandbox\S*/g, ""))
      ? "; where it has no sandbox, set NOTYET_BROWSER_SANDBOX=off"
      : "";
    throw new CannotCheck(
      `${executablePath} did not start (${causeOf(error).split("\n")[0]})${hint}`,
    );
  }
}
