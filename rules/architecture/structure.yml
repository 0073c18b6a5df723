id: structure
severity: block
title: A module lacks a required file, or holds one that has no place in it
why: >-
  Modules that look alike can be read, and changed, without a map.
reports: >-
  What an `architecture.structure` entry requires and a module lacks; files that it forbids, does not allow, or that lie too
  deep.
leaves: >-
  Files outside the modules.
fix: >-
  Create what is missing, and move stray files to the place that the finding names.
