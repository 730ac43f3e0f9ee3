import type { ReactElement, ReactNode } from 'react';
import { isWebLink } from '../../shared/model/links.ts';
import { go } from '../state/navigation.ts';

/** Opens in the user's browser. Anything but a web address stays plain text. */
export function OutsideLink({ url, children }: { url: string | null | undefined; children: ReactNode }): ReactElement {
  if (!url || !isWebLink(url)) return <span>{children}</span>;
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer noopener">
      {children}
    </a>
  );
}

/** A title in a table. With no `onClick` the click goes to its row, which the keyboard can then open too. */
export function TitleButton({ title, onClick }: { title: string; onClick?: () => void }): ReactElement {
  return (
    <button type="button" className="link inherit clip words title" title={title} onClick={onClick}>
      {title}
    </button>
  );
}

export function EventLink({ event, title }: { event: string; title: string }): ReactElement {
  return <TitleButton title={title} onClick={() => go({ screen: 'event', id: event })} />;
}
