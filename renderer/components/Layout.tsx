import type { ReactElement, ReactNode } from 'react';
import { Tabs as AriaTabs, Tab, TabList, TabPanel } from 'react-aria-components';
import { formatCount } from '../../shared/model/format.ts';

interface Heading {
  title: ReactNode;
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A screen. With `fill` it takes the window's height, and its content scrolls by itself. */
export function Page({ title, about, actions, fill = false, children }: Heading & { fill?: boolean }): ReactElement {
  return (
    <div className={fill ? 'page stack fill' : 'page stack'}>
      <header className="page-header row">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p>{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** A tab's content, under a line that says what it is and holds its buttons. */
export function Panel({ about, actions, children }: Omit<Heading, 'title'>): ReactElement {
  return (
    <>
      <div className="panel-header row">
        <p className="grow">{about}</p>
        {actions}
      </div>
      {children}
    </>
  );
}

interface CardProps extends Heading {
  title: string;
  footer?: ReactNode;
  /** A table inside runs to the card's edges. */
  flush?: boolean;
}

export function Card({ title, about, actions, footer, flush = false, children }: CardProps): ReactElement {
  return (
    <section className="card" aria-label={title}>
      <header className="card-header row">
        <h2>{title}</h2>
        <span className="grow muted small">{about}</span>
        {actions}
      </header>
      {flush ? children : <div className="card-body stack">{children}</div>}
      {footer && <div className="card-footer">{footer}</div>}
    </section>
  );
}

/** A name and its value. With no value it is left out. */
export function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (children === null || children === undefined || children === false) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

/** Each `Fact` on a line. Those that come from data are given as `items`. */
export function Facts({ items, children }: { items?: [string, ReactNode][]; children?: ReactNode }): ReactElement {
  return (
    <dl className="facts">
      {items?.map(([name, value], index) => (
        <Fact key={index} name={name}>
          {value}
        </Fact>
      ))}
      {children}
    </dl>
  );
}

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

interface Props {
  label: string;
  selected: string | undefined;
  onChange: (id: string) => void;
  tabs: { id: string; title: string; count?: number; content: ReactNode }[];
}

export function Tabs({ label, selected, onChange, tabs }: Props): ReactElement {
  // A remembered or linked tab may not be there now.
  const shown = tabs.find(({ id }) => id === selected) ?? tabs[0];
  return (
    <AriaTabs
      selectedKey={shown?.id}
      className="tabs"
      onSelectionChange={(id) => id !== shown?.id && onChange(String(id))}
    >
      <TabList className="tab-list" aria-label={label}>
        {tabs.map(({ id, title, count }) => (
          <Tab key={id} id={id} className="tab">
            {count ? `${title} (${formatCount(count)})` : title}
          </Tab>
        ))}
      </TabList>
      {tabs.map(({ id, content }) => (
        <TabPanel key={id} id={id} className="tab-panel stack">
          {content}
        </TabPanel>
      ))}
    </AriaTabs>
  );
}
