import './sharing.css';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import type { Client } from '../../../shared/contract/index.ts';
import { api, useWorkspace } from '../../state/api.ts';

export function Part({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <section className="part" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Sentences({ lines }: { lines: string[] }): ReactElement {
  return (
    <ul className="sentences">
      {[...new Set(lines)].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

/** The start of a key, to tell signers apart at a glance. */
export function ShortKey({ value }: { value: string }): ReactElement {
  return (
    <code className="nowrap" title={value}>
      {value.slice(0, 8)}
    </code>
  );
}

/** The bundle that is open read-only, if one is. */
export function useOpenedBundle(): Awaited<ReturnType<Client['bundles']['opened']>> {
  return useQuery(api.bundles.opened.queryOptions()).data ?? null;
}

export function useIsEmpty(): boolean {
  return useWorkspace()?.entries === 0;
}

export function fileNameOf(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}
