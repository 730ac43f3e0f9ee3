import { useMutation } from '@tanstack/react-query';
import { CircleDollarSign, Pause, Play, RotateCcw, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { RunSummary } from '../../../../shared/contract/runs.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { Button } from '../../../components/Button.tsx';
import { FormDialog } from '../../../components/Form.tsx';
import { client } from '../../../state/api.ts';
import { CapField } from './Spending.tsx';

function CapDialog({ run, onClose }: { run: RunSummary; onClose: () => void }): ReactElement {
  const [cap, setCap] = useState(String(run.maxCostUsd ?? ''));
  const maxCostUsd = readTyped(cap);
  return (
    <FormDialog
      title="Change the cap"
      label="Save"
      isDisabled={Number.isNaN(maxCostUsd)}
      onSubmit={() => client.runs.setCap({ id: run.id, maxCostUsd })}
      onClose={onClose}
    >
      <CapField hint="For the whole run, with what it has spent so far." autoFocus value={cap} onChange={setCap} />
    </FormDialog>
  );
}

export function RunControls({ run }: { run: RunSummary }): ReactElement {
  const [isCapping, setIsCapping] = useState(false);
  const { mutate } = useMutation({
    mutationFn: (action: 'pause' | 'resume' | 'cancel' | 'retryFailures') => client.runs[action]({ id: run.id }),
  });
  const isOver = run.state === 'finished' || run.state === 'cancelled';
  return (
    <>
      {run.counts.failed > 0 && (
        <Button writes icon={RotateCcw} onPress={() => mutate('retryFailures')}>
          Retry failures
        </Button>
      )}
      {!isOver && (
        <Button writes icon={CircleDollarSign} onPress={() => setIsCapping(true)}>
          Change the cap
        </Button>
      )}
      {run.state === 'running' && (
        <Button writes icon={Pause} onPress={() => mutate('pause')}>
          Pause
        </Button>
      )}
      {run.state === 'paused' && (
        <Button writes look="primary" icon={Play} onPress={() => mutate('resume')}>
          Resume
        </Button>
      )}
      {!isOver && (
        <Button writes icon={X} onPress={() => mutate('cancel')}>
          Cancel the run
        </Button>
      )}
      {isCapping && <CapDialog run={run} onClose={() => setIsCapping(false)} />}
    </>
  );
}
