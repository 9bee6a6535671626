export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);

/** The result of calls to the package or, if it refuses the settings, its message. */
export function attempt<T>(compute: () => T): { result?: T; refusal?: string } {
  try {
    return { result: compute() };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}
