export const TABLE_PRIVILEGES = ["select", "insert", "update", "delete"];

/**
 * Who holds which privilege. A served schema is of no use without grants, so where the migrations
 * show none they are assumed to be made elsewhere, until a statement revokes them.
 */
export class Grants {
  private readonly given = new Set<string>();
  private readonly revoked = new Set<string>();
  /** Supabase grants to its roles by name, which a revoke from PUBLIC leaves standing. */
  private readonly isGivenByName: boolean;

  constructor(isGivenByName: boolean) {
    this.isGivenByName = isGivenByName;
  }

  copy(): Grants {
    const copy = new Grants(this.isGivenByName);
    for (const key of this.given) copy.given.add(key);
    for (const key of this.revoked) copy.revoked.add(key);
    return copy;
  }

  change(isGrant: boolean, roles: string[], privileges: string[]): void {
    for (const key of roles.flatMap((role) => privileges.map((one) => `${role} ${one}`))) {
      if (isGrant) this.given.add(key);
      else {
        this.given.delete(key);
        this.revoked.add(key);
      }
    }
  }

  allows(role: string, privilege: string): boolean {
    const [own, everyones] = [`${role} ${privilege}`, `public ${privilege}`];
    if (this.given.has(own) || this.given.has(everyones)) return true;
    return !this.revoked.has(own) && (this.isGivenByName || !this.revoked.has(everyones));
  }
}
