import type { ReactElement, ReactNode } from 'react';

/** A row of headline numbers. */
export function Figures({ items }: { items: { name: string; value: ReactNode; note?: ReactNode }[] }): ReactElement {
  return (
    <dl className="figures">
      {items.map(({ name, value, note }) => (
        <div key={name}>
          <dt className="muted small">{name}</dt>
          <dd className="value numeric">{value}</dd>
          {note && <dd className="muted small">{note}</dd>}
        </div>
      ))}
    </dl>
  );
}
