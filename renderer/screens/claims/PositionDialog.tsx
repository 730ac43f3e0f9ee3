import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import type { Claim } from '../../../shared/contract/claims.ts';
import { formatPercent, formatUsd } from '../../../shared/model/format.ts';
import type { Side } from '../../../shared/model/position.ts';
import { describeDistribution } from '../../../shared/presentation/claim-words.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';
import { Segmented } from '../../components/Fields.tsx';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { api, client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

export function PositionDialog({ claim }: { claim: Claim }): ReactElement {
  const { stated_distribution: belief, market_price_at_action: price } = claim;
  const side: Side = typeof belief === 'number' && belief < (price ?? 0.5) ? 'no' : 'yes';
  const form = useForm<{ side: Side; stake: string; again: boolean }>({ side, stake: '100', again: false });
  // One nonce for the life of the form, so that a double click takes one position.
  const [nonce] = useState(() => crypto.randomUUID().replaceAll('-', ''));
  const isHeld = useQuery(api.claims.positions.queryOptions()).data?.positions.some(
    ({ event }) => event === claim.event,
  );
  const { stake, ...order } = form.values;
  const stakeUsd = readTyped(stake) ?? Number.NaN;
  async function take(): Promise<void> {
    const taken = await client.claims.takePosition({ claim: claim.claim_id, stakeUsd, nonce, ...order });
    toast(`On paper: ${formatUsd(taken.stakeUsd)} on ${taken.side.toUpperCase()} at ${formatPercent(taken.price)}.`);
  }
  return (
    <FormDialog
      title="Take a paper position"
      label="Take position"
      aside="No real order is placed."
      form={form}
      isDisabled={!(stakeUsd > 0)}
      onSubmit={take}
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
          {...form.bind('side')}
          choices={[
            ['yes', 'Yes'],
            ['no', 'No'],
          ]}
        />
        <form.Text
          name="stake"
          label="Stake, in dollars"
          layout="inline"
          inputMode="decimal"
          autoFocus
          aria-invalid={!(stakeUsd > 0)}
        />
      </div>
      {isHeld && <form.Check name="again">This adds to a position that I have just taken</form.Check>}
    </FormDialog>
  );
}
