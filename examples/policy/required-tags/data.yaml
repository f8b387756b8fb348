required_tags: [Environment, Owner]
