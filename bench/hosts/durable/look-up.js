input.paths["/repos/{owner}/{repo}/issues"].get.summary;
