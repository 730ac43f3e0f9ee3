import { useMutation } from '@tanstack/react-query';
import { Settings } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ContextView } from '../../../shared/contract/events.ts';
import { BY_USER, droppedInWords, hasFailed } from '../../../shared/contract/research.ts';
import type { Search } from '../../../shared/model/context.ts';
import { countOf } from '../../../shared/model/format.ts';
import { shorten } from '../../../shared/model/shorten.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button, Only } from '../../components/Button.tsx';
import { Card, Fact, Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notices } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';

const PREVIEW_CHARACTERS = 420;

function SourceText({ text }: { text: string }): ReactElement {
  const [isWhole, setIsWhole] = useState(false);
  if (text.length <= PREVIEW_CHARACTERS) return <p className="text-block">{text}</p>;
  return (
    <p className="text-block">
      {isWhole ? text : shorten(text, PREVIEW_CHARACTERS)}{' '}
      <button type="button" className="link" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
        {isWhole ? 'Less' : 'More'}
      </button>
    </p>
  );
}

function Byline({ source, takenAt }: { source: ContextView['sources'][number]; takenAt: string | null }): ReactElement {
  const { url, publishedAt, via, text } = source;
  const site = url && URL.parse(url)?.hostname.replace(/^www\./, '');
  const after = [via !== BY_USER && via, !text && 'headline only'].filter(Boolean);
  return (
    <div className="row wrap muted small">
      <span>
        {site && `${site} · `}
        {publishedAt ? <Time at={publishedAt} /> : 'undated'}
        {after.map((part) => ` · ${part}`)}
      </span>
      {via === BY_USER && <Badge tone="accent">Added by hand</Badge>}
      {publishedAt !== null && takenAt !== null && publishedAt > takenAt && (
        <Badge
          tone="warn"
          explain="A forecaster who reads it knows something that this round's prices could not reflect."
        >
          Later than the round
        </Badge>
      )}
    </div>
  );
}

interface SourceListProps {
  context: ContextView;
  takenAt: string | null;
  isEditable: boolean;
}

export function SourceList({ context, takenAt, isEditable }: SourceListProps): ReactElement {
  const drop = useMutation(api.research.drop.mutationOptions());
  return (
    <ol className="plain-list" aria-label="Sources of this round">
      {context.sources.map((source, index) => (
        <li key={`${index} ${source.title}`} className="source">
          <span className="muted numeric">{index + 1}</span>
          <div className="stack tight">
            <h3>
              <OutsideLink url={source.url}>{source.title}</OutsideLink>
            </h3>
            <Byline source={source} takenAt={takenAt} />
            {source.text && <SourceText text={source.text} />}
          </div>
          {isEditable && (
            <Button
              writes
              look="quiet"
              aria-label={`Drop ${source.title}`}
              isDisabled={drop.isPending}
              onPress={() => drop.mutate({ context: context.id, position: index + 1 })}
            >
              Drop
            </Button>
          )}
        </li>
      ))}
    </ol>
  );
}

function BackEnds({ backEnds }: Pick<Search, 'backEnds'>): ReactElement {
  return (
    <ul className="plain-list search-record">
      {backEnds.map(({ name, results, error }) => (
        <li key={name}>
          {error ? (
            <>
              <Badge tone="bad">Failed{results > 0 && ` after ${countOf(results, 'result')}`}</Badge> {error}
            </>
          ) : (
            `${name}: ${countOf(results, 'result')}`
          )}
        </li>
      ))}
    </ul>
  );
}

export function SearchRecord({ search }: { search: Search }): ReactElement {
  const { queries, backEnds, model, dropped, retrospective, warnings = [] } = search;
  const hasWorked = !hasFailed(search);
  const actions = (
    <Only>
      <Button look="quiet" icon={Settings} to={{ screen: 'settings', tab: 'sources' }}>
        Search settings
      </Button>
    </Only>
  );
  return (
    <Card title="Search record" actions={actions}>
      <Facts>
        <Fact name={queries.length === 1 ? 'Query' : 'Queries'}>{queries.map((query) => `“${query}”`).join(', ')}</Fact>
        <Fact name="Written by">
          {model
            ? 'The search model, whose calls are in the audit trail'
            : "No model: it is the event's title, and the results are unranked"}
        </Fact>
        <Fact name="Back ends">
          <BackEnds backEnds={backEnds} />
        </Fact>
        <Fact name="Left out">{hasWorked && (droppedInWords(dropped) || 'Nothing')}</Fact>
        <Fact name="Timing">
          {retrospective ? <Badge tone="warn">Searched after the fact</Badge> : hasWorked && 'Live'}
        </Fact>
      </Facts>
      <Notices tone="warn" texts={warnings} />
    </Card>
  );
}
