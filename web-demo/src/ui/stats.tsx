export function Stats({ items }: { items: Record<string, string | number> }) {
  return (
    <dl class="stats">
      {Object.entries(items).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
