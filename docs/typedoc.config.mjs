// The API reference: one Markdown page for each entry point. scripts/docs.mjs runs it.
const titleOf = ({ name }) => (name === 'index' ? 'tensormorph' : `tensormorph/${name}`);

export default {
  entryPoints: ['../js/index.ts', '../js/bigdl.ts', '../js/tfjs.ts'],
  tsconfig: '../tsconfig.json',
  plugin: ['typedoc-plugin-markdown'],
  router: 'module',
  readme: 'none',
  pageTitleTemplates: { index: 'Entry points', module: titleOf },
  groupOrder: ['Functions', 'Variables', 'Classes', '*'],
  // Links to the source would name a repository host and a commit.
  disableSources: true,
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,
  hideBreadcrumbs: true,
  hidePageHeader: true,
  useCodeBlocks: true,
  parametersFormat: 'table',
  interfacePropertiesFormat: 'table',
  classPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  tableColumnSettings: { hideDefaults: true, hideInherited: true, hideModifiers: true },
  validation: { notExported: false },
  treatWarningsAsErrors: true,
  logLevel: 'Warn',
};
