const LONGEST_PATIENCE_MS = 30 * 60_000;

/** The time that a program gets. A patient limit begins anew with each piece of output. */
export class TimeLimit {
  end: number;
  private readonly started = Date.now();
  private readonly ms: number;
  private readonly isPatient: boolean;

  constructor(seconds: number, isPatient = false) {
    this.ms = seconds * 1000;
    this.isPatient = isPatient;
    this.end = this.started + this.ms;
  }

  noteOutput(): void {
    if (!this.isPatient) return;
    const renewed = Math.min(Date.now() + this.ms, this.started + LONGEST_PATIENCE_MS);
    this.end = Math.max(this.end, renewed);
  }
}
