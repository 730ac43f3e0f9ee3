import { CircleDollarSign, Pause, Play, RotateCcw, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RunSummary } from '../../../../shared/contract/runs.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { ActionButton, Button } from '../../../components/Button.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { client } from '../../../state/api.ts';
import { showDialog } from '../../../state/overlays.ts';
import { CapField } from './Spending.tsx';

function CapDialog({ run }: { run: RunSummary }): ReactElement {
  const [cap, setCap] = useState(String(run.maxCostUsd ?? ''));
  const maxCostUsd = readTyped(cap);
  return (
    <FormDialog
      title="Change the cap"
      label="Save"
      isDisabled={Number.isNaN(maxCostUsd)}
      onSubmit={() => client.runs.setCap({ id: run.id, maxCostUsd })}
    >
      <CapField hint="For the whole run, with what it has spent so far." autoFocus value={cap} onChange={setCap} />
    </FormDialog>
  );
}

export function RunControls({ run }: { run: RunSummary }): ReactElement {
  const { id, state, counts } = run;
  const isOver = state === 'finished' || state === 'cancelled';
  return (
    <>
      {counts.failed > 0 && (
        <ActionButton icon={RotateCcw} act={() => client.runs.retryFailures({ id })}>
          Retry failures
        </ActionButton>
      )}
      {!isOver && (
        <Button writes icon={CircleDollarSign} onPress={() => showDialog(<CapDialog run={run} />)}>
          Change the cap
        </Button>
      )}
      {state === 'running' && (
        <ActionButton icon={Pause} act={() => client.runs.pause({ id })}>
          Pause
        </ActionButton>
      )}
      {state === 'paused' && (
        <ActionButton look="primary" icon={Play} act={() => client.runs.resume({ id })}>
          Resume
        </ActionButton>
      )}
      {!isOver && (
        <ActionButton icon={X} act={() => client.runs.cancel({ id })}>
          Cancel the run
        </ActionButton>
      )}
    </>
  );
}
