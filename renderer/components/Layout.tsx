import type { ReactElement, ReactNode } from 'react';

interface Heading {
  title: ReactNode;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A screen. With `fill` it takes the window's height, and its content scrolls by itself. */
export function Page({ title, about, actions, fill = false, children }: Heading & { fill?: boolean }): ReactElement {
  return (
    <div className={fill ? 'page fill' : 'page'}>
      <header className="page-header">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

/** A tab's content, under a line that says what it is and holds its buttons. */
export function Panel({ about, actions, children }: Omit<Heading, 'title'>): ReactElement {
  return (
    <>
      <div className="panel-header">
        <p className="grow">{about}</p>
        {actions}
      </div>
      {children}
    </>
  );
}

/** With `flush`, a table inside runs to the card's edges. */
export function Card({
  title,
  about,
  actions,
  footer,
  flush = false,
  children,
}: Heading & { title: string; footer?: ReactNode; flush?: boolean }): ReactElement {
  return (
    <section className="card" aria-label={title}>
      <header className="card-header">
        <h2>{title}</h2>
        <span className="grow muted small">{about}</span>
        {actions}
      </header>
      {flush ? children : <div className="card-body stack">{children}</div>}
      {footer && <div className="card-footer">{footer}</div>}
    </section>
  );
}

/** Names and values. One with no value is left out. */
export function Facts({ items }: { items: [string, ReactNode][] }): ReactElement {
  return (
    <dl className="facts">
      {items.flatMap(([name, value]) =>
        value === null || value === undefined || value === false
          ? []
          : [<dt key={name}>{name}</dt>, <dd key={`${name} value`}>{value}</dd>],
      )}
    </dl>
  );
}
