import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { ResearchSettings } from '../../../shared/contract/research.ts';
import { abilitiesOf } from '../../../shared/model/forecaster.ts';
import { countOf } from '../../../shared/model/format.ts';
import { type Choice, choicesOf, Select } from '../../components/Fields.tsx';
import { Card } from '../../components/Layout.tsx';
import { Query } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { BackEndSettings } from './BackEndSettings.tsx';
import { useConfigure } from './configure.ts';
import { FeedSettings } from './FeedSettings.tsx';
import { ServiceAddresses } from './ServiceAddresses.tsx';

/** The command line can set a number that is not among the usual ones. */
function counts(usual: number[], current: number, unit: string): Choice<number>[] {
  return [...new Set([...usual, current])].sort((a, b) => a - b).map((count) => [count, countOf(count, unit)]);
}

function SearchSettings({
  settings: { model, maxSources, lookBackDays, englishOnly },
}: {
  settings: ResearchSettings;
}): ReactElement {
  const { mutate } = useConfigure();
  const forecasters = useQuery(api.forecasters.list.queryOptions()).data;
  const usable =
    forecasters
      ?.filter(({ retired, settings }) => !retired && abilitiesOf(settings).takesPrompt)
      .map(({ name }) => name) ?? [];
  const gone: Choice<string>[] =
    model === null || usable.includes(model) ? [] : [[model, forecasters ? `${model} (not available)` : model]];
  return (
    <Card
      title="Search"
      about="A search model writes the queries, then ranks and summarises: two calls for each search"
    >
      <div className="columns">
        <Select<string | null>
          writes
          label="Search model"
          hint={forecasters && usable.length === 0 && 'Add a model under Forecasters.'}
          value={model}
          choices={[[null, 'None: a plain query'], ...choicesOf(usable), ...gone]}
          onChange={(chosen) => mutate({ model: chosen })}
        />
        <Select
          writes
          label="Keep up to"
          value={maxSources}
          choices={counts([5, 10, 15, 20, 30], maxSources, 'source')}
          onChange={(chosen) => mutate({ maxSources: chosen })}
        />
        <Select
          writes
          label="Look back"
          value={lookBackDays}
          choices={counts([3, 7, 30, 90], lookBackDays, 'day')}
          onChange={(chosen) => mutate({ lookBackDays: chosen })}
        />
        <Select
          writes
          label="GDELT's languages"
          value={englishOnly}
          choices={[
            [true, 'English'],
            [false, 'All'],
          ]}
          onChange={(chosen) => mutate({ englishOnly: chosen })}
        />
      </div>
    </Card>
  );
}

export function SourceSettings(): ReactElement {
  return (
    <Query of={api.research.setup.queryOptions()} what="the search settings">
      {(setup) => (
        <>
          <BackEndSettings setup={setup} />
          <SearchSettings settings={setup.settings} />
          <FeedSettings settings={setup.settings} />
          <ServiceAddresses />
        </>
      )}
    </Query>
  );
}
