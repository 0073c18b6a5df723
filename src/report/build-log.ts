import { regex } from "../model/regex.ts";

/** What Maven, Gradle and Go print around a failure, and frames that are not the project's. */
export const BUILD_NOISE = regex`
  ^\[(?:ERROR|INFO)\]$|^\[ERROR\] +(?:-> \[Help|\[Help|To see the full|Re-run Maven|For more information
  |After correcting|mvn <args>|Please refer to|See dump)|^\* (?:Try|Get more help)|^> (?:Run with|Get more help)
  |^\[Incubating\]|^\d+ actionable task|^\s+\.\.\. \d+ (?:more|common frames)
  |^\s+at (?:\S*\/)?(?:javax?|jdk|sun|junit|org\.(?:junit|opentest4j|apache|springframework|gradle|mockito
  |assertj|hamcrest|hibernate|testng))\.|^(?:testing\.(?:tRunner|\(\*)|panic\(|created by testing|goroutine \d+ \[)
  |^\t\S*\/src\/(?:testing|runtime)\/\w+\.go:
`;
export const BUILD_BOUNDARY = regex`
  ^(?:\[(?:INFO|WARNING|ERROR)\] |> Task |\d+ tests? completed|\d+ errors?$|FAILURE: |BUILD FAILED)
`;

const SCOPE = /<<< \w+! -+ in (\S+)$|^> Task (\S+)/;
const MAVEN_STEP = /^\[ERROR\] Failed to execute goal (.+)/;
const GRADLE_STEP = /^Execution failed for task .*/;
const TOLD_ALREADY = /There (?:are|were) (?:test failures|failing tests)|Compilation fail/;
const MOST_STEPS = 50;

/** Follows a Maven or Gradle build: where it is, and which of its steps failed. */
export class BuildLog {
  /** The test class or the task whose output this is. */
  scope = "";
  /** Maven ends by repeating its compiler's errors. */
  isRepeating = false;
  /** The steps that failed for another cause than a test or the compiler. */
  readonly failedSteps: string[] = [];
  private task: string | undefined;

  read(line: string): void {
    const [, testClass, task] = SCOPE.exec(line) ?? [];
    this.scope = testClass ?? task ?? this.scope;
    const goal = MAVEN_STEP.exec(line)?.[1];
    if (goal || line.includes("COMPILATION ERROR")) this.isRepeating = !!goal;
    const step = this.task ? `${this.task} ${line}` : goal;
    this.task = GRADLE_STEP.exec(line)?.[0];
    if (step && !TOLD_ALREADY.test(step) && this.failedSteps.length < MOST_STEPS)
      this.failedSteps.push(step);
  }
}
