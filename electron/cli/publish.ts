import { follow } from '../../shared/contract/progress.ts';
import { type PublishedSite, SITE_EXTRAS, type SitePreview } from '../../shared/contract/site.ts';
import { countOf, formatCount } from '../../shared/model/format.ts';
import { previewInWords, summaryInWords } from '../../shared/presentation/site-words.ts';
import { type Command, sharedOptions, stoppable } from './command.ts';
import { lines, paragraphs, section, warn } from './output.ts';

export const SITE_OPTIONS = sharedOptions()
  .option('--title <text>', "the site's name")
  .option('--url <address>', "the site's public address, for the links in its feed")
  .choice('--include <what...>', 'also publish these, which otherwise stay out', SITE_EXTRAS);

function inWords(site: PublishedSite): string {
  const { directory, questions, open, forecasters, written, unchanged, removed } = site;
  const held = `${countOf(questions, 'question')} (${formatCount(open)} open) and ${countOf(forecasters, 'forecaster')}`;
  return lines(
    questions === 0 ? `Published a site with no question yet in ${directory}.` : `Published ${held} in ${directory}.`,
    `${countOf(written, 'file')} written, ${formatCount(unchanged)} unchanged, ${formatCount(removed)} removed.`,
    summaryInWords(site),
  );
}

function planInWords(directory: string, preview: SitePreview): string {
  const { goesIn, staysOut, warning } = previewInWords(preview);
  const hasMore = SITE_EXTRAS.some((extra) => !preview.include.includes(extra) && preview.extras[extra] > 0);
  return paragraphs(
    `Would publish to ${directory}. Nothing was written.`,
    section('Goes in', goesIn),
    section('Stays out', staysOut),
    warning,
    hasMore && `To publish more, name it with --include: ${SITE_EXTRAS.join(', ')}.`,
  );
}

export function addPublish(program: Command): void {
  program
    .subcommand('publish <dir>', 'write a static site of the scores, questions and forecasts, or bring it up to date')
    .option('--arena <name>', "only this arena's questions and standings")
    .include(SITE_OPTIONS)
    .option('--dry-run', 'list what would go in and what would stay out, and write nothing')
    .run(async ({ client, show }, directory, { dryRun, ...settings }) => {
      if (dryRun)
        return show(await follow(client.site.preview(settings)), (preview) => planInWords(directory, preview));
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
