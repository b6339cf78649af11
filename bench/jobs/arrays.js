__e.tags = __e.tags.filter((tag) => tag !== 'retry').map((tag) => tag.toUpperCase()).sort();
__e.total = __e.samples.reduce((sum, sample) => sum + sample, 0);
__e.live = __e.tags.includes('PROD');
