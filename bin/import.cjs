// A script restored from V8's code cache cannot call import(), so the command borrows it from here.
module.exports = (url) => import(url);
