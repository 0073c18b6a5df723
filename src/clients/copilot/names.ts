export const SETTINGS_FILES = {
  shared: ".github/hooks/notyet.json",
  switches: [".github/copilot/settings.json", ".github/copilot/settings.local.json"],
};
