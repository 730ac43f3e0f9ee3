import { ChevronRight } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { defaultViewOf } from '../../shared/contract/scores.ts';
import {
  type FindingWords,
  type Judged,
  reasonsOf,
  verdictLine,
  verdictParts,
} from '../../shared/presentation/verdict-words.ts';
import type { Verdict as Kind } from '../../shared/scoring/verdict.ts';
import { importFiles } from '../state/actions.ts';
import { useFilters } from '../state/filters.ts';
import { useNavigation } from '../state/navigation.ts';
import type { Tone } from './Badge.tsx';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';

export const VERDICT_TONES: Record<Kind, Tone> = {
  better: 'good',
  worse: 'bad',
  unclear: 'plain',
  tooFew: 'plain',
  exploratory: 'plain',
  withheld: 'warn',
};

interface ReasonsProps {
  judged: Judged;
  /** Drawn over the reasons, such as an `EvidenceChart`. It is not mounted until they are shown. */
  chart?: ReactNode;
}

/** The way to each cure that the app itself offers. `onLeave` comes first, as a cure changes the verdict. */
function Cures({ judged: { evidence, flags }, onLeave }: { judged: Judged; onLeave?: () => void }): ReactNode {
  const { scores, setScores } = useFilters();
  const isUnderFilterBar = useNavigation(({ route }) => route.screen === 'scores');
  const leaving = (act: () => void) => (): void => {
    onLeave?.();
    act();
  };
  const isOverdue = evidence.obstacles.includes('overdue');
  return (
    <div className="row wrap cures">
      {Boolean(flags.cutoffUnknown) && (
        <Button writes to={{ screen: 'settings', tab: 'forecasters' }}>
          Enter the cutoff
        </Button>
      )}
      {isOverdue && (
        <Button writes to={{ screen: 'events', tab: 'tracked' }}>
          Go to sync the tracked events
        </Button>
      )}
      {(isOverdue || evidence.isSliced || evidence.obstacles.includes('oldPrices')) && (
        <Button writes onPress={leaving(importFiles)}>
          Import a file…
        </Button>
      )}
      {evidence.isExploratory && !evidence.isSliced && isUnderFilterBar && (
        <Button onPress={leaving(() => setScores(defaultViewOf(scores)))}>Clear the filter and settings</Button>
      )}
    </div>
  );
}

function Reasons({ judged, chart, onLeave }: ReasonsProps & { onLeave?: () => void }): ReactElement {
  return (
    <div className="stack reasons">
      {chart}
      <dl>
        {reasonsOf(judged).map(({ title, lines }) => (
          <div key={title}>
            <dt>{title}</dt>
            {lines.map((line) => (
              <dd key={line}>{line}</dd>
            ))}
          </div>
        ))}
      </dl>
      <Cures judged={judged} onLeave={onLeave} />
    </div>
  );
}

interface Props extends ReasonsProps {
  /** Who is judged against whom, such as "model-a against the market". */
  subject: string;
  /** For `better` and `worse`, where the other side is not the market. */
  words?: FindingWords;
}

export function ReasonsDialog({ subject, words, onClose, ...reasons }: Props & { onClose: () => void }): ReactElement {
  // A sentence that names the winner of two is neither good news nor bad.
  const tone = VERDICT_TONES[reasons.judged.verdict];
  const isBetweenTwo = words !== undefined && tone !== 'warn';
  return (
    <Dialog wide title={subject} onClose={onClose}>
      <p className={`verdict-line tone-${isBetweenTwo ? 'plain' : tone}`}>{verdictLine(reasons.judged, words)}.</p>
      <Reasons {...reasons} onLeave={onClose} />
    </Dialog>
  );
}

/** A verdict with its condition or cause. It opens into its reasons. */
export function Verdict(props: Props): ReactElement {
  const { judged, words } = props;
  const [isOpen, setOpen] = useState(false);
  const { headline, rider } = verdictParts(judged, words);
  return (
    // React carries a click up through the dialog's portal, to a table row that may open something else.
    <span role="presentation" onClick={(event) => event.stopPropagation()}>
      <button type="button" className="verdict" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <span className={`badge tone-${VERDICT_TONES[judged.verdict]}`}>
          {headline}
          <ChevronRight aria-hidden />
        </span>{' '}
        {rider && <span className="rider">{rider}</span>}
      </button>
      {isOpen && <ReasonsDialog {...props} onClose={() => setOpen(false)} />}
    </span>
  );
}
