import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Claim } from '../../../shared/contract/claims.ts';
import { formatPercent, formatUsd } from '../../../shared/model/format.ts';
import type { Side } from '../../../shared/model/position.ts';
import { describeDistribution } from '../../../shared/presentation/claim-words.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';
import { Dialog } from '../../components/Dialog.tsx';
import { Checkbox, TextField } from '../../components/Fields.tsx';
import { Segmented } from '../../components/Segmented.tsx';
import { api } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

export function PositionDialog({ claim, onClose }: { claim: Claim; onClose: () => void }): ReactElement {
  const { stated_distribution: belief, market_price_at_action: price } = claim;
  const [side, setSide] = useState<Side>(typeof belief === 'number' && belief < (price ?? 0.5) ? 'no' : 'yes');
  const [stake, setStake] = useState('100');
  const [again, setAgain] = useState(false);
  // One nonce for the life of the form, so that a double click takes one position.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const take = useMutation(
    api.claims.takePosition.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess(taken) {
        toast(
          `On paper: ${formatUsd(taken.stakeUsd)} on ${taken.side.toUpperCase()} at ${formatPercent(taken.price)}.`,
        );
        onClose();
      },
    }),
  );
  const isHeld = useQuery(api.claims.positions.queryOptions()).data?.positions.some(
    ({ event }) => event === claim.event,
  );
  const stakeUsd = readTyped(stake) ?? Number.NaN;
  return (
    <Dialog
      title="Take a paper position"
      onClose={onClose}
      error={take.error}
      aside={<span className="muted small">No real order is placed.</span>}
      submit={{
        label: 'Take position',
        isDisabled: !(stakeUsd > 0) || take.isPending,
        onSubmit: () => take.mutate({ claim: claim.claim_id, side, stakeUsd, nonce, again }),
      }}
    >
      <p className="strong">{claim.claim_text}</p>
      <p className="muted">
        The claim gives it {describeDistribution(belief)}
        {price !== null && `, against a price of ${formatPercent(price)} when it was written`}. You pay the ask as it is
        now.
      </p>
      <div className="row">
        <Segmented
          label="Side"
          value={side}
          onChange={setSide}
          choices={[
            ['yes', 'Yes'],
            ['no', 'No'],
          ]}
        />
        <TextField
          label="Stake, in dollars"
          layout="inline"
          inputMode="decimal"
          autoFocus
          aria-invalid={!(stakeUsd > 0)}
          value={stake}
          onChange={setStake}
        />
      </div>
      {isHeld && (
        <Checkbox checked={again} onChange={setAgain}>
          This adds to a position that I have just taken
        </Checkbox>
      )}
    </Dialog>
  );
}
