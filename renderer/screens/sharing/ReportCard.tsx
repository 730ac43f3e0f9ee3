import { useMutation } from '@tanstack/react-query';
import { FileText } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { ScoreSettings } from '../../../shared/contract/scores.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Card } from '../../components/Layout.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Spinner } from '../../components/States.tsx';
import { api } from '../../state/api.ts';
import { Sentences, sizeInWords, suggestedName } from './parts.tsx';
import { SaveButton } from './SaveButton.tsx';

interface Props {
  title: string;
  settings: ScoreSettings;
  /** Says what the page is. */
  children: ReactNode;
}

export function ReportCard({ title, settings, children }: Props): ReactElement {
  const write = useMutation(api.reports.write.mutationOptions({ meta: { showsOwnError: true } }));
  return (
    <Card
      title={title}
      actions={
        <>
          {write.isPending && <Spinner />}
          <SaveButton
            label="Save report"
            icon={FileText}
            isDisabled={write.isPending}
            fileName={suggestedName('.html')}
            onPath={(path) => write.mutate({ path, settings })}
          />
        </>
      }
    >
      <p className="muted text-block">{children}</p>
      {write.error && <Notice tone="bad">{write.error.message}</Notice>}
      {write.data && (
        <>
          <Notice tone="good">
            Wrote {write.data.path} ({sizeInWords(write.data.bytes)}), with {countOf(write.data.events, 'event')}.
          </Notice>
          <Sentences lines={write.data.omissions} />
        </>
      )}
    </Card>
  );
}
