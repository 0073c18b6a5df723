import { regex } from "../../model/regex.ts";

export const PYTHON_MANIFEST = regex`
  (?:^|\/)(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|[\w-]*requirements[\w/-]*\.(?:txt|in)
  |environment\.ya?ml)$
`;
