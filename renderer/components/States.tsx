import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import {
  CircleAlert,
  CircleCheck,
  Eye,
  EyeOff,
  Info,
  Link2Off,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Progress } from '../../shared/contract/progress.ts';
import { hiddenEvent } from '../../shared/contract/route.ts';
import { copyDiagnostics } from '../state/actions.ts';
import { client, useHasRole, useWorkspace } from '../state/api.ts';
import type { LongWork } from '../state/long-work.ts';
import type { Tone } from './Badge.tsx';
import { ActionButton, Button } from './Button.tsx';

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'plain', action, children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice row tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function Notices({ tone, texts }: { tone: Tone; texts: string[] }): ReactNode {
  return [...new Set(texts)].map((text) => (
    <Notice key={text} tone={tone}>
      {text}
    </Notice>
  ));
}

export function DemoNotice(): ReactElement | null {
  if (!useWorkspace()?.isDemo) return null;
  return (
    <Notice tone="warn">
      What you start here belongs to the demo workspace, and is kept up to date only while the demo is open. Leave the
      demo for real work.
    </Notice>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactElement {
  return (
    <div className="state stack">
      <Icon aria-hidden />
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Spinner(): ReactElement {
  return <LoaderCircle className="spinner" aria-hidden />;
}

export function Loading({ what }: { what: string }): ReactElement {
  return (
    <div className="state stack loading" role="status">
      <Spinner />
      Loading {what}…
    </div>
  );
}

function Hidden({ event, isSealed }: { event: string; isSealed: boolean }): ReactElement {
  const action = (
    <ActionButton writes={isSealed || 'forecaster'} icon={Eye} act={() => client.events.reveal({ event })}>
      {isSealed ? 'Unseal' : 'Reveal'}
    </ActionButton>
  );
  return (
    <Empty icon={EyeOff} title={isSealed ? 'Sealed until the deadline' : 'Hidden by blind mode'} actions={action}>
      If you look, none of your later forecasts on this question is marked blind.
    </Empty>
  );
}

export function Failed({ what, error, retry }: { what: string; error: Error; retry: () => unknown }): ReactElement {
  const isOwner = useHasRole('owner');
  if ('code' in error && error.code === 'UNAUTHORIZED') {
    return (
      <Empty icon={Link2Off} title="This link no longer works">
        {error.message}
      </Empty>
    );
  }
  const hidden = hiddenEvent.safeParse(error).data;
  if (hidden) return <Hidden {...hidden.data} />;
  const isUsersToMend = 'code' in error && error.code === 'UNPROCESSABLE_CONTENT';
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title={`Could not load ${what}`}
        actions={
          <>
            <Button onPress={() => void retry()}>Try again</Button>
            {!isUsersToMend && isOwner && (
              <Button look="quiet" onPress={copyDiagnostics}>
                Copy diagnostics
              </Button>
            )}
          </>
        }
      >
        {error.message}
      </Empty>
    </div>
  );
}

interface Shows<Data> {
  what: string;
  /** Stands for a list with nothing in it. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or that it is loading or has failed. A failure hides older data, which may no longer be true. */
export function Loaded<Data>(props: Shows<Data> & { query: UseQueryResult<Data> }): ReactNode {
  const { query, what, empty, children } = props;
  if (query.isError) return <Failed what={what} error={query.error} retry={query.refetch} />;
  if (query.isPending) return <Loading what={what} />;
  return empty && Array.isArray(query.data) && query.data.length === 0 ? empty : children(query.data);
}

/** Runs a query that nothing else needs, and shows it as `Loaded` does. */
export function Query<Data>({ of, ...shows }: Shows<Data> & { of: UseQueryOptions<Data> }): ReactNode {
  return <Loaded query={useQuery(of)} {...shows} />;
}

export function ProgressBar({ progress, cancel }: { progress: Progress | null; cancel?: () => void }): ReactElement {
  const stage = progress?.stage ?? 'Starting';
  return (
    <div className="row progress">
      <Spinner />
      <span className="nowrap">{stage}…</span>
      <progress aria-label={stage} value={progress?.done ?? 0} max={progress?.total || 1} />
      {cancel && <Button onPress={cancel}>Cancel</Button>}
    </div>
  );
}

/** The progress of long work while it runs, and its failure afterwards. */
export function WorkStatus({ work }: { work: Omit<LongWork<never, unknown>, 'start'> }): ReactNode {
  if (work.isRunning) return <ProgressBar progress={work.progress} cancel={work.cancel} />;
  return work.error && <Notice tone="bad">{work.error.message}</Notice>;
}

/** Numbers that answer an earlier choice stay in place until the new ones come, faded so that nobody takes them for those. */
export function Updating({ isOutdated, children }: { isOutdated: boolean; children: ReactNode }): ReactElement {
  return (
    <div className={isOutdated ? 'stack outdated' : 'stack'} aria-busy={isOutdated}>
      {children}
    </div>
  );
}
