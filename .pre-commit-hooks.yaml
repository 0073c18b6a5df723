- id: notyet
  name: notyet
  description: Refuses a commit with new findings. `notyet init` must have been run in the repository.
  entry: sh -c 'sh .claude/hooks/notyet.sh check --staged --quick || [ $? -eq 3 ]'
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
