import { type ReactElement, type ReactNode, useDeferredValue, useState } from 'react';
import { Distances, EventScores } from './AgainstMarket.tsx';
import { Answers } from './Answers.tsx';
import type { Lens } from './lens.ts';
import { MarketBoard } from './MarketBoard.tsx';
import { Rationales } from './Rationales.tsx';
import { Timeline } from './Timeline.tsx';

/** What stands below the pictures, and the workers that it starts, must not hold up their first frame. */
function AfterFirstFrame({ children }: { children: ReactNode }): ReactNode {
  return useDeferredValue(true, false) ? children : null;
}

function Overview({ lens, now }: { lens: Lens; now: number }): ReactElement {
  const [pointed, point] = useState<string>();
  const pointer = { pointed, point };
  const { status, forecasts, key, challenge, markets } = lens.event;
  const timeline = <Timeline lens={lens} pointer={pointer} now={now} />;
  const answers = challenge && <Answers lens={lens} pointer={pointer} challenge={challenge} />;
  if (markets.length === 0)
    return (
      <>
        {answers}
        {timeline}
      </>
    );
  return (
    <>
      <MarketBoard lens={lens} pointer={pointer} now={now} />
      <div className="side-by-side">
        {timeline}
        {answers}
        {status !== 'resolved' && <Distances lens={lens} pointer={pointer} />}
        {status === 'resolved' && forecasts.length > 0 && !challenge && (
          <div>
            <AfterFirstFrame>
              <EventScores event={key} pointer={pointer} />
            </AfterFirstFrame>
          </div>
        )}
      </div>
    </>
  );
}

export function Forecasts({ lens, now }: { lens: Lens; now: number }): ReactElement {
  return (
    <>
      <Overview lens={lens} now={now} />
      <AfterFirstFrame>
        <Rationales lens={lens} />
      </AfterFirstFrame>
    </>
  );
}
