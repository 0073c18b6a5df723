const LOOPBACK = /^(?:(?:[\w-]+\.)*localhost|127\.0\.0\.1|\[::1\])$/;

export function isLoopback(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return /^(?:https?|wss?):$/.test(protocol) && LOOPBACK.test(hostname);
}

/** Whether an address leads to one of these apps, by whichever name of the loopback. */
export function isOneOf(origins: string[], address: string): boolean {
  return (
    isLoopback(address) && origins.some((origin) => new URL(origin).port === new URL(address).port)
  );
}
