export const PYTHON_MANIFEST =
  /(?:^|\/)(?:pyproject\.toml|Pipfile|setup\.(?:py|cfg)|[\w-]*requirements[\w/-]*\.(?:txt|in)|environment\.ya?ml)$/;
