import { ShieldCheck, Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Verification } from '../../../shared/contract/workspace.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Button } from '../../components/Button.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { Notice, Notices } from '../../components/Notice.tsx';
import { WorkStatus } from '../../components/States.tsx';
import { client } from '../../state/api.ts';
import { useLongWork } from '../../state/long-work.ts';

function Verdict({ result }: { result: Verification }): ReactElement {
  if (!result.ok) return <Notices tone="bad" texts={result.problems.map(({ message }) => message)} />;
  return (
    <>
      <Notice tone="good">
        The ledger verifies: {countOf(result.entries, 'entry', 'entries')}, {countOf(result.blobs, 'stored text')} and
        all projections.
      </Notice>
      <Facts>
        <Fact name="Root">
          <code>{result.root}</code>
        </Fact>
      </Facts>
    </>
  );
}

export function LedgerCard(): ReactElement {
  const work = useLongWork((action: 'verify' | 'rebuild', options) => client.workspace[action](undefined, options));
  const canRebuild = work.result?.problems.some(({ part }) => part === 'projections');
  return (
    <Card
      title="Ledger"
      actions={
        <>
          {canRebuild && (
            <Button writes icon={Wrench} onPress={() => work.start('rebuild')}>
              Rebuild the projections
            </Button>
          )}
          <Button
            command="verifyLedger"
            icon={ShieldCheck}
            isDisabled={work.isRunning}
            onPress={() => work.start('verify')}
          >
            Verify
          </Button>
        </>
      }
    >
      <p className="muted text-block">
        Verifying checks every hash, then replays the entries to check the tables that scores are read from. An owner
        could rebuild a ledger whole, so it is tamper-evident only against a root that someone else holds.
      </p>
      <WorkStatus work={work} />
      {work.result && <Verdict result={work.result} />}
    </Card>
  );
}
