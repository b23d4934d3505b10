// vuelta keys set GITHUB_TOKEN
// vuelta --load examples/http-tool.ts "What is open in nodejs/node?"
import { defineTool } from 'vuelta';

const API = process.env.GITHUB_API_URL ?? 'https://api.github.com';

export default defineTool({
  name: 'list_issues',
  description: 'Lists the five newest open issues and pull requests of a GitHub repository.',
  input_schema: {
    type: 'object',
    // The pattern keeps the model's text from steering the request, and its token, to another path.
    properties: { repository: { type: 'string', pattern: '^[\\w-]+/\\.?[\\w-][\\w.-]*$', description: 'owner/name' } },
    required: ['repository'],
  },
  credentials: ['GITHUB_TOKEN'],
  async run({ repository }, { credentials, signal }) {
    const headers = { authorization: `Bearer ${credentials.GITHUB_TOKEN}` };
    const response = await fetch(`${API}/repos/${repository}/issues?per_page=5`, { headers, signal });
    if (!response.ok) throw new Error(`GitHub answered ${response.status}. Check the repository's name and the token.`);
    const issues = (await response.json()) as { number: number; title: string }[];
    return issues.map(({ number, title }) => ({ number, title }));
  },
});
