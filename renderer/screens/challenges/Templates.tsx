import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { NOT_ADVICE, type TemplateView } from '../../../shared/contract/challenges.ts';
import { OUTSIDE_SERVICES } from '../../../shared/contract/services.ts';
import { Button } from '../../components/Button.tsx';
import { Checkbox, toggled } from '../../components/Fields.tsx';
import { Query } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';
import { openChallenge } from './parts.tsx';
import { TemplateDialog } from './PublishDialog.tsx';

function sourceName(source: TemplateView['next']['source']): string {
  return source.kind === 'manual' || source.kind === 'csv' ? '' : OUTSIDE_SERVICES[source.kind].name;
}

function TemplateTable({ templates }: { templates: TemplateView[] }): ReactElement {
  const saved = templates.filter((template) => template.recurring).map(({ id }) => id);
  // Kept here, so that a second tick made before the first is saved does not undo it.
  const [recurring, setRecurring] = useState(saved);
  const configure = useMutation(api.challenges.configure.mutationOptions({ onError: () => setRecurring(saved) }));
  const tick = (id: string, isIn: boolean): void => {
    const next = toggled(recurring, id, isIn);
    setRecurring(next);
    configure.mutate({ recurring: next });
  };
  const columns: Column<TemplateView>[] = [
    { header: 'Next question', cell: ({ next }) => <span className="words">{next.title}</span> },
    { header: 'Source', cell: ({ next: { source } }) => <span className="muted nowrap">{sourceName(source)}</span> },
    { header: 'Deadline', cell: ({ next }) => <Time at={next.deadline} /> },
    {
      header: 'Recurs',
      cell: ({ id, name }) => (
        <div className="row">
          <Checkbox writes checked={recurring.includes(id)} onChange={(isIn) => tick(id, isIn)}>
            <span className="visually-hidden">{name} recurs</span>
          </Checkbox>
        </div>
      ),
    },
    {
      header: <span className="visually-hidden">Actions</span>,
      right: true,
      cell: (template) => {
        const { published, name } = template;
        const action = published ? 'View' : 'Publish';
        return (
          <Button
            writes
            look={published ? 'quiet' : 'plain'}
            aria-label={`${action} ${name}`}
            onPress={() => (published ? openChallenge(published) : showDialog(<TemplateDialog template={template} />))}
          >
            {action}
          </Button>
        );
      },
    },
  ];
  return (
    <>
      <p className="muted">
        Tick Recurs, and each next question is published and settled while Reckoner or <code>reckoner watch</code> runs.
      </p>
      <Table label="Templates" boxed columns={columns} rows={templates} keyOf={({ id }) => id} />
      <p className="muted small">{NOT_ADVICE}</p>
    </>
  );
}

export function Templates(): ReactElement {
  return (
    <Query of={api.challenges.templates.queryOptions()} what="the templates">
      {(templates) => <TemplateTable templates={templates} />}
    </Query>
  );
}
