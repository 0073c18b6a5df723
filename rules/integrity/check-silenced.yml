id: check-silenced
severity: disclose
title: A checker was silenced with no reason given
why: >-
  The fault that the checker saw is still there, and nobody can tell whether that is meant.
reports: >-
  A new `@ts-ignore`, `@ts-expect-error`, `@ts-nocheck`, `eslint-disable`, `biome-ignore`, `noqa`, `type: ignore`, coverage
  pragma, `nolint`, `lint:ignore`, `#nosec`, `NOSONAR`, `NOPMD` or `CHECKSTYLE:OFF` with no reason after it; a new `@SuppressWarnings`
  with no comment on its line or the one above.
leaves: >-
  One that moved or gives a reason, generated files, and routine ones such as `noqa: F401` in `__init__.py`.
fix: >-
  Fix what the checker reports and remove the comment. If the checker is wrong, write why after the directive.
