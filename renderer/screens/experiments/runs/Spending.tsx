import type { ReactElement } from 'react';
import type { RunEstimate } from '../../../../shared/contract/runs.ts';
import { formatUsd } from '../../../../shared/model/format.ts';
import { readTyped } from '../../../../shared/presentation/typed-numbers.ts';
import { TextField } from '../../../components/Fields.tsx';

export function costInWords(costUsd: RunEstimate['costUsd']): string {
  return costUsd ? [...new Set([formatUsd(costUsd.low), formatUsd(costUsd.high)])].join(' to ') : 'Unknown';
}

export function costFigure(costUsd: RunEstimate['costUsd']): { name: string; value: string; note: string } {
  const basis =
    costUsd && costUsd.low < costUsd.high ? 'short replies to the longest, before retries' : 'before retries';
  return { name: 'Cost', value: costInWords(costUsd), note: costUsd ? basis : 'Set a price in Settings' };
}

interface Props {
  value: string;
  onChange: (value: string) => void;
  hint?: string;
  autoFocus?: boolean;
}

export function CapField({ hint, ...field }: Props): ReactElement {
  const isInvalid = Number.isNaN(readTyped(field.value));
  return (
    <TextField
      label="Spend at most, in dollars"
      placeholder="No cap"
      inputMode="decimal"
      aria-invalid={isInvalid}
      hint={isInvalid ? 'Type a plain number, such as 2.50.' : hint}
      {...field}
    />
  );
}
