import { useQuery } from '@tanstack/react-query';
import { ExternalLink, Globe } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Arena, KnownSite } from '../../../../shared/contract/arenas.ts';
import type { Progress } from '../../../../shared/contract/progress.ts';
import { type PublishedSite, SITE_EXTRAS, type SiteRequest } from '../../../../shared/contract/site.ts';
import { countOf } from '../../../../shared/model/format.ts';
import { EXTRA_WORDS } from '../../../../shared/presentation/site-words.ts';
import { Button } from '../../../components/Button.tsx';
import { Checkbox, type Choice, Select } from '../../../components/Fields.tsx';
import { attempt, DraftNotice, type Form, useForm } from '../../../components/Form.tsx';
import { Card, Panel } from '../../../components/Layout.tsx';
import { DemoNotice, Loaded, Notice, Notices, Query, WorkStatus } from '../../../components/States.tsx';
import { Time } from '../../../components/Time.tsx';
import { api, client } from '../../../state/api.ts';
import { desktop } from '../../../state/host.ts';
import { useChange, useLongWork } from '../../../state/long-work.ts';
import { replace } from '../../../state/navigation.ts';
import { toastError } from '../../../state/toasts.ts';
import { formOf, isSameSite, requestOf, type SiteForm } from './form.ts';
import { Preview, usePreview } from './Preview.tsx';

const EXTRAS = SITE_EXTRAS.map((extra) => [extra, EXTRA_WORDS[extra]] as const);

/** An arena that publishes by itself takes the new settings too, or it would go back to its old ones. */
async function publishKeeping(
  request: SiteRequest,
  signal: AbortSignal,
  arena?: Arena,
): Promise<AsyncIterator<Progress, PublishedSite>> {
  const steps = await client.site.publish(request, { signal });
  return {
    async next() {
      const step = await steps.next();
      if (step.done && arena?.settings.publish)
        await client.arenas.setPublishing({ name: arena.name, publish: request });
      return step;
    },
  };
}

function SiteFields({ form }: { form: Form<SiteForm> }): ReactElement {
  async function choose(): Promise<void> {
    const directory = await desktop?.chooseFolder('Choose a folder for the site');
    if (directory) form.set({ directory });
  }
  return (
    <>
      <div className="row" style={{ alignItems: 'flex-end' }}>
        <div className="grow">
          <form.Text name="directory" label={desktop ? 'Folder' : 'Folder, on the computer that runs Reckoner'} />
        </div>
        {desktop && <Button onPress={() => void choose().catch(toastError)}>Choose…</Button>}
      </div>
      <div className="columns">
        <form.Text name="title" label="Title" maxLength={120} />
        <form.Text name="url" label="Public address, for the feed’s links" placeholder="https://example.org/arena" />
      </div>
      <form.Checks inRow name="include" label="Also make public" choices={EXTRAS} />
    </>
  );
}

function LastPublished({ site: { request, publishedAt, failure } }: { site: KnownSite }): ReactElement {
  const { directory } = request;
  const open = desktop && (
    <Button icon={ExternalLink} onPress={() => void desktop?.openSite(directory).catch(toastError)}>
      Open site
    </Button>
  );
  return (
    <>
      <Notices tone="bad" texts={failure ? [failure] : []} />
      {publishedAt && (
        <div className="row">
          <p className="grow muted" style={{ overflowWrap: 'anywhere' }}>
            Last published <Time at={publishedAt} /> in {directory}. Open its <code>index.html</code>, or copy the
            folder to any static host.
          </p>
          {open}
        </div>
      )}
    </>
  );
}

function Site({ arena, arenas, sites }: { arena?: Arena; arenas: Arena[]; sites: KnownSite[] }): ReactElement {
  const name = arena?.name;
  const form = useForm(`site ${name ?? ''}`, () => formOf(arena, sites));
  const preview = usePreview({ arena: name, include: form.values.include });
  const run = useLongWork(
    'Publishing',
    (request: SiteRequest, { signal }) => publishKeeping(request, signal, arena),
    name,
  );
  const keep = useChange(client.arenas.setPublishing, form.draft.forget);
  const { value: request, lacks } = attempt(() => requestOf(form.values, name, arenas));
  const ready = preview.result && request;
  const kept = arena?.settings.publish;
  const last = sites.find((site) => (kept ? site.request.directory === kept.directory : site.request.arena === name));
  function publish(): void {
    if (ready) run.start(ready);
    form.draft.forget();
  }
  const actions = (
    <>
      {arena && (
        <Checkbox
          writes
          checked={Boolean(kept)}
          disabled={!kept && !ready}
          onChange={(isOn) => keep.mutate({ name: arena.name, publish: (isOn && ready) || null })}
        >
          Publish after each round
        </Checkbox>
      )}
      <Button writes look="primary" icon={Globe} isDisabled={!ready || run.isRunning} onPress={publish}>
        Publish
      </Button>
    </>
  );
  return (
    <>
      <Card title={name ?? 'Whole workspace'} about={lacks} actions={actions}>
        <DraftNotice draft={form.draft} />
        <SiteFields form={form} />
        {kept && request && !isSameSite(kept, request) && !run.isRunning && (
          <p className="muted small">Your changes apply once you press Publish.</p>
        )}
        {keep.error && <Notice tone="bad">{keep.error.message}</Notice>}
        <WorkStatus work={run} />
        {run.result && (
          <Notice tone="good">
            Published {countOf(run.result.questions, 'question')}. {countOf(run.result.written, 'file')} written.
          </Notice>
        )}
        {run.result && run.result.kept.length > 0 && (
          <Notice tone="warn">
            No longer part of the site, but edited, and so still public until you delete them:{' '}
            {run.result.kept.join(', ')}
          </Notice>
        )}
        {last && <LastPublished site={last} />}
      </Card>
      <Preview work={preview} />
    </>
  );
}

/** No arena's name is blank. */
const WHOLE = ' ';

export function PublishingPanel({ arena: chosen }: { arena?: string }): ReactElement {
  const list = useQuery(api.arenas.list.queryOptions());
  const arenas = list.data ?? [];
  const arena = chosen === WHOLE ? undefined : (arenas.find(({ name }) => name === chosen) ?? arenas[0]);
  const choices = [...arenas.map(({ name }): Choice<string> => [name, name]), [WHOLE, 'Whole workspace'] as const];
  const picker = arenas.length > 0 && (
    <Select
      label="Arena"
      layout="inline"
      value={arena?.name ?? WHOLE}
      choices={choices}
      onChange={(id) => replace({ screen: 'arenas', tab: 'publishing', id })}
    />
  );
  return (
    <Panel
      about="A static site of the standings, questions and forecasts, which any reader can check."
      actions={picker}
    >
      <DemoNotice />
      <Loaded query={list} what="the arenas">
        {() => (
          <Query of={api.arenas.sites.queryOptions()} what="the sites">
            {(sites) => (
              <Site
                key={`${arena?.name} ${arena?.settings.publish?.directory}`}
                arena={arena}
                arenas={arenas}
                sites={sites}
              />
            )}
          </Query>
        )}
      </Loaded>
    </Panel>
  );
}
