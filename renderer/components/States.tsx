import { type UseQueryResult, useMutation } from '@tanstack/react-query';
import { CircleAlert, Eye, EyeOff, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Progress } from '../../shared/contract/progress.ts';
import { copyDiagnostics } from '../state/actions.ts';
import { api } from '../state/api.ts';
import { hiddenEvent } from '../../shared/contract/route.ts';
import { Button } from './Button.tsx';

export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <div className="state">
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
    <div className="state loading" role="status">
      <Spinner />
      Loading {what}…
    </div>
  );
}

function Hidden({ event, isSealed }: { event: string; isSealed: boolean }): ReactElement {
  const reveal = useMutation(api.events.reveal.mutationOptions());
  const action = (
    <Button writes icon={Eye} onPress={() => reveal.mutate({ event })}>
      {isSealed ? 'Unseal' : 'Reveal'}
    </Button>
  );
  return (
    <Empty icon={EyeOff} title={isSealed ? 'Sealed until the deadline' : 'Hidden by blind mode'} actions={action}>
      If you look, none of your later forecasts on this question is marked blind.
    </Empty>
  );
}

export function Failed({ what, error, retry }: { what: string; error: Error; retry: () => unknown }): ReactElement {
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
            {!isUsersToMend && (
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

/** Shows a query's data, or that it is loading or has failed. A failure hides older data, which may no longer be true. */
export function Loaded<Data>({
  query,
  what,
  children,
}: {
  query: UseQueryResult<Data>;
  what: string;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.isError) return <Failed what={what} error={query.error} retry={query.refetch} />;
  return query.isPending ? <Loading what={what} /> : children(query.data);
}

export function ProgressBar({
  progress,
  onCancel,
}: {
  progress: Progress | null;
  onCancel?: () => void;
}): ReactElement {
  const stage = progress?.stage ?? 'Starting';
  return (
    <div className="row">
      <Spinner />
      <span className="nowrap">{stage}…</span>
      <progress aria-label={stage} value={progress?.done ?? 0} max={progress?.total || 1} />
      {onCancel && <Button onPress={onCancel}>Cancel</Button>}
    </div>
  );
}
