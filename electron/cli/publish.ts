import { follow } from '../../shared/contract/progress.ts';
import { type PublishedSite, SITE_EXTRAS } from '../../shared/contract/site.ts';
import { countOf, formatCount } from '../../shared/model/format.ts';
import { type Command, stoppable } from './command.ts';
import { lines, section, warn } from './output.ts';

function inWords({ directory, questions, open, forecasters, written, unchanged, removed }: PublishedSite): string {
  const held = `${countOf(questions, 'question')} (${formatCount(open)} open) and ${countOf(forecasters, 'forecaster')}`;
  return lines(
    questions === 0 ? `Published a site with no question yet in ${directory}.` : `Published ${held} in ${directory}.`,
    `${countOf(written, 'file')} written, ${formatCount(unchanged)} unchanged, ${formatCount(removed)} removed.`,
  );
}

export function addPublish(program: Command): void {
  program
    .subcommand('publish <dir>', 'write a static site of the scores, questions and forecasts, or bring it up to date')
    .option('--arena <name>', "only this arena's questions and standings")
    .option('--title <text>', "the site's name")
    .option('--url <address>', "the site's public address, for the links in its feed")
    .choice('--include <what...>', 'also publish these, which otherwise stay out', SITE_EXTRAS)
    .run(async ({ client, show }, directory, settings) => {
      const published = await stoppable('The site is as it was.', (signal) =>
        follow(client.site.publish({ ...settings, directory }, { signal })),
      );
      show(published, inWords);
      if (published.kept.length > 0)
        warn(
          section('No longer part of the site, but edited, and so still public until you delete them:', published.kept),
        );
    });
}
