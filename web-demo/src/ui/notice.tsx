/** Says what went wrong, where it went wrong. With no text it shows nothing. */
export function Notice({ children }: { children?: string }) {
  return children ? (
    <p class="notice" role="alert">
      {children}
    </p>
  ) : null;
}
