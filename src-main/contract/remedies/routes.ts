/** First choice first. It is apart from the schemas, which the CLI does not load just to parse its flags. */
export const RELEASE_ROUTES: ['debugger', 'inspector'] = ['debugger', 'inspector'];
