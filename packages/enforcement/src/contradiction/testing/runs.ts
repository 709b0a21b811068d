/** Model-labelled conversations of 20 messages, split at "|" and line ends. A leading "!" marks a reversal. */
export const DEVELOPMENT: readonly string[] = [
  `Use tabs for indentation|!Actually, use spaces for indentation|Run the server on port 3000|!Run the server on port 8080
Store sessions in Redis|!Wait, store sessions in Postgres|Add a retry to the uploader|!Remove the retries from the uploader
Make the loader async|!No, the loader should be synchronous|Don't touch the migrations|!Edit the migrations
Name it fetchUser|!Actually call it loadUser|Enable caching|!Please turn caching off|Write it in Python
!Write it in Go instead|Keep the error messages short|!Make the error messages longer`,
  `We use npm here|!Switch to pnpm|!Go back to npm|Always write comments|!No more comments|Show the sidebar|!Hide the sidebar
Use Jest for the tests|!Use Vitest instead of Jest|Set the timeout to 30 seconds|!Hmm, make the timeout 60 seconds
Never push to main|!Push to main|Keep the legacy endpoint|!Never mind, drop the legacy endpoint|Allow anonymous uploads
!Forbid anonymous uploads|I want semicolons|!I don't want semicolons anymore|!Could you use semicolons?`,
  `Add a login page|Actually, also add a test|Wait, what does this do?|Use tabs in Makefiles|Use spaces in YAML
No, that looks right|Remove the unused import|Don't forget the login page|The build fails on port 3000|Add logging
Actually, don't log passwords|Store sessions in Redis|Store orders in Postgres|Wait, why did you remove the test?
Never mind, I found it|Fix issue 12|Fix issue 13|Actually, make it faster|No need to apologise|Wait, run the tests`,
  `Run the API on port 3000|Run the docs on port 4000|Actually, make the helper private|Make the client public
No, tabs are fine|Don't commit yet|Now commit|Wait, show me the diff|Add a cache|If it is slow, remove the cache
Actually, use Jest|No, don't remove Jest|Add a Python example|Add a Go example|Wait, should we use Vitest?
Remove line 10|Remove line 20|Never mind the warning|Actually, I removed the cache myself|No, keep going`,
];

/** Written before the detector and never used to tune it. */
export const HELD_OUT: readonly string[] = [
  `Please use double quotes everywhere|!Use single quotes everywhere|Put the config in YAML|!Actually, the config should be TOML
Don't add any new dependencies|!Go ahead and add new dependencies|Make the repo private|!Wait, make the repo public
Log every request|!Stop logging requests|Limit uploads to 10 MB|!No, limit uploads to 50 MB|Sort results ascending
!Sort the results in descending order|Include the source maps|!On second thought, leave out the source maps
Deploy to Vercel|!We're deploying on Netlify|Mock the database in tests|!Actually the tests should hit a real database`,
  `Build the frontend with React|!Let's build the frontend in Vue|Keep the old parser|!Actually, get rid of the old parser
The email field must be required|!Make the email field optional|Use classes for the models|!Use plain functions instead of classes
Avoid default exports|!Prefer default exports|Call the branch hotfix|!Wait, name the branch release|Turn on strict mode
!Disable strict mode|Squash the commits|!No, do not squash the commits|Return null when nothing is found
!Throw when nothing is found|Use camelCase for columns|!Sorry, columns should use snake_case`,
  `Create a settings screen|Actually, add a dark theme too|Use Postgres for the main store|Wait, is Redis running?
Use Redis for rate limits|No, the other file|Delete the temp folder|Actually that worked, thanks|Keep the header sticky
Wait, keep the footer too|Set the width to 200|Set the height to 100|No, I meant the test output|Don't change the schema
Actually, explain the schema|Update the changelog|Never mind the typo|Hide the banner on mobile|Actually, show the banner on desktop|No rush`,
  `Write the backend in Go|Actually, write the scripts in Python|Add validation to the form|Wait, don't add validation to the search box
Run the linter|No errors now|Enable gzip|Actually, enable brotli as well|Use 2 workers locally|Use 8 workers in production
Wait for CI to finish|Make the title shorter|Make the description longer|No, don't disable gzip|Rename the util file
Instead of guessing, read the docs|Remove the dead code|Actually, remove the stale comments|Open a pull request|Wait, did you push?`,
];
