name: tfjson review
description: Posts a review of Terraform or OpenTofu plans on a pull request, and keeps it up to date
branding:
  icon: eye
  color: purple

inputs:
  plans:
    description: Saved plans, their JSON, or directories to search, one on each line
    required: true
  working-directory:
    description: Where tfjson runs
    default: .
  args:
    description: More options for `tfjson review`, quoted as in a shell
    default: ""
  policy:
    description: Directories of Rego policies, one on each line. Their results join the review's findings
    default: ""
  fail-on:
    description: "`high`, `medium` or `low` fails the step on a finding so severe, and `never` doesn't. The default is the settings' `fail_on`, or `high` if the team has rules of its own"
    default: ""
  waive:
    description: Waivers for this run, as RULE:GLOB, one on each line
    default: ""
  rules-from:
    description: "`base` gates a pull request by its base branch's settings, policies and data, and `checkout` by its own"
    default: base
  title:
    description: A heading for the review, in Markdown
    default: ""
  key:
    description: Tells comments apart. A run updates the comment that has its key and working directory
    default: ${{ github.workflow }} ${{ github.job }} ${{ toJSON(matrix) }}
  comment:
    description: "`false` writes only the job summary and the outputs"
    default: "true"
  pull-request:
    description: The pull request's number, if it is not the event's
    default: ""
  token:
    description: A token that may write to pull requests
    default: ${{ github.token }}
  version:
    description: The tag of the release to install if tfjson is not on the PATH
    default: ""

outputs:
  has-changes:
    description: "`false` if no plan has changes, and otherwise `true`"
    value: ${{ steps.review.outputs.has-changes }}
  has-destroys:
    description: "`true` if anything is destroyed or replaced, and otherwise `false`"
    value: ${{ steps.review.outputs.has-destroys }}
  totals:
    description: A JSON object of counts by action
    value: ${{ steps.review.outputs.totals }}
  report:
    description: The path of the report as JSON
    value: ${{ steps.review.outputs.report }}
  comment-url:
    description: The comment's address, if one was written
    value: ${{ steps.review.outputs.comment-url }}

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/action/install"'
      env:
        INPUT_VERSION: ${{ inputs.version }}
    - id: review
      shell: bash
      # -E keeps the job's PYTHONPATH and the like out of a process that holds the token.
      run: python3 -B -E "$GITHUB_ACTION_PATH/action/review.py"
      env:
        INPUT_PLANS: ${{ inputs.plans }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_WAIVE: ${{ inputs.waive }}
        INPUT_RULES_FROM: ${{ inputs.rules-from }}
        INPUT_TITLE: ${{ inputs.title }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_PULL_REQUEST: ${{ inputs.pull-request }}
        INPUT_TOKEN: ${{ inputs.token }}
